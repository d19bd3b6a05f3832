package io.github.agentresilience.queue;

import java.time.Instant;

/**
 * Why one run of a job failed.
 *
 * @param at when, by Redis's clock
 * @param attempt which attempt, the first being 1; a lost lease does not use one up
 * @param type the exception's class name
 * @param message its message and those of its causes, cut to
 * {@link JobLimits#MAX_ERROR_LENGTH}
 */
public record JobError(Instant at, int attempt, String type, String message) {
}
