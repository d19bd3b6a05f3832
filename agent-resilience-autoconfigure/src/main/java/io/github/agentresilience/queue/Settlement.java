package io.github.agentresilience.queue;

import java.time.Duration;

import io.github.agentresilience.queue.QueueStore.Claim;
import io.github.agentresilience.queue.QueueStore.Counts;

/**
 * What a worker tells the {@link QueueStore} about a job that it holds.
 */
public sealed interface Settlement {

	Claim claim();

	/**
	 * It is still running.
	 */
	record Renew(Claim claim) implements Settlement {
	}

	/**
	 * It is done.
	 *
	 * @param stepped whether this run has stored a step
	 */
	record Complete(Claim claim, boolean stepped) implements Settlement {
	}

	/**
	 * It goes back to the place that it had.
	 */
	record Return(Claim claim) implements Settlement {
	}

	/**
	 * It runs again after the delay, with the priority that it had.
	 */
	record Defer(Claim claim, Counts counts, Duration delay) implements Settlement {
	}

	/**
	 * It has spent an attempt, and runs again after the delay at low priority.
	 */
	record Retry(Claim claim, Counts counts, Duration delay, String errorType, String error) implements Settlement {
	}

	/**
	 * It becomes a dead letter.
	 */
	record Bury(Claim claim, Counts counts, String errorType, String error) implements Settlement {
	}

}
