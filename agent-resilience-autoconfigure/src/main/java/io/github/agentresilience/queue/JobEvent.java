package io.github.agentresilience.queue;

import java.time.Duration;

import org.jspecify.annotations.Nullable;

/**
 * A run that has ended on this node.
 *
 * @param queue the queue's name
 * @param id the job's id
 * @param outcome what Redis has recorded
 * @param duration how long the run took; zero for a job that this node buried because
 * other nodes had lost its leases
 * @param failure what the run threw, if anything
 */
public record JobEvent(String queue, String id, JobOutcome outcome, Duration duration, @Nullable Throwable failure) {
}
