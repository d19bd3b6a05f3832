package io.github.agentresilience.breaker;

import java.time.Duration;
import java.time.Instant;

import org.jspecify.annotations.Nullable;

/**
 * A breaker at one moment. The counts run from its creation, and a reset keeps them.
 *
 * @param name the breaker
 * @param state its state
 * @param critical whether health is down while it is open
 * @param successes calls that succeeded
 * @param failures calls that counted as failures
 * @param ignored calls that counted as neither
 * @param rejections calls that it refused
 * @param trips how often it opened
 * @param lastFailureAt when the last failure was counted
 * @param lastFailureType the class name of that failure
 * @param nextProbeIn the open time left; {@code null} if it is not open, or open until
 * reset
 * @param forcedReason what the operator said, while it is forced open
 */
public record CircuitStatus(String name, CircuitState state, boolean critical, long successes, long failures,
		long ignored, long rejections, long trips, @Nullable Instant lastFailureAt, @Nullable String lastFailureType,
		@Nullable Duration nextProbeIn, @Nullable String forcedReason) {
}
