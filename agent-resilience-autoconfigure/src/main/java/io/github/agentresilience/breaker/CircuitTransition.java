package io.github.agentresilience.breaker;

import java.time.Duration;
import java.time.Instant;

import org.jspecify.annotations.Nullable;

/**
 * A change of a breaker's state. It goes to the registry's listeners, and is published as
 * an application event.
 *
 * @param breakerName the breaker
 * @param from the state before, which is {@code OPEN} too if only the open time changed
 * @param to the state after
 * @param cause why it changed
 * @param at when it changed
 * @param openFor how long it stays open; {@code null} if it is not open, or open until
 * reset
 * @param forcedReason what the operator said, if it was forced open
 */
public record CircuitTransition(String breakerName, CircuitState from, CircuitState to, Cause cause, Instant at,
		@Nullable Duration openFor, @Nullable String forcedReason) {

	/**
	 * Why a breaker changed its state.
	 */
	public enum Cause {

		/** Its failures reached the threshold. */
		FAILURES,

		/** The dependency asked callers to wait. */
		RETRY_AFTER,

		/** The open time ended. */
		TIME_ELAPSED,

		/** A probe failed. */
		PROBE_FAILED,

		/** A probe succeeded. */
		PROBE_SUCCEEDED,

		/** It was forced open on this node. */
		FORCED,

		/** It was reset on this node. */
		RESET,

		/** It took over the state of the fleet, or of a checkpoint. */
		SYNCED

	}

}
