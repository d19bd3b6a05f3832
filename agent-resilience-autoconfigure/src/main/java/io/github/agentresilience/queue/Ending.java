package io.github.agentresilience.queue;

import org.jspecify.annotations.Nullable;

/**
 * How a run has ended: what the store is told, and what listeners hear once it agrees.
 */
record Ending(Settlement settlement, JobOutcome outcome, @Nullable Throwable failure) {
}
