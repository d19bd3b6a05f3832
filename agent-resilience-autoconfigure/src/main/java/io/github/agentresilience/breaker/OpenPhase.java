package io.github.agentresilience.breaker;

import java.time.Duration;

import org.jspecify.annotations.Nullable;

/**
 * Rejects every call.
 *
 * @param since when it began, in {@link TimeSource#nanoTime()}
 * @param length how long it lasts, or {@code null} for until reset
 * @param failedProbes how many probes have failed since the breaker was last closed
 * @param forcedReason what the operator said, if it was forced
 */
record OpenPhase(long since, @Nullable Duration length, int failedProbes,
		@Nullable String forcedReason) implements Phase {

	@Override
	public CircuitState state() {
		return CircuitState.OPEN;
	}

	/**
	 * Returns the nanoseconds left, or {@code ifEndless} if only a reset ends this phase.
	 */
	long nanosLeft(long now, Duration ifEndless) {
		return (this.length != null) ? this.length.toNanos() - (now - this.since) : ifEndless.toNanos();
	}

}
