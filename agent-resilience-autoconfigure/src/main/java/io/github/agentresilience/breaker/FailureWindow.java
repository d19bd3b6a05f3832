package io.github.agentresilience.breaker;

import java.time.Duration;

import org.jspecify.annotations.Nullable;

/**
 * The outcomes that a closed breaker remembers, and whether they are reason to open. No
 * window takes a lock.
 */
sealed interface FailureWindow permits FailureStreak, CountWindow, TimeWindow {

	/** Records a success, and returns whether the breaker must open. */
	boolean recordSuccess();

	/** Records a failure, and returns whether the breaker must open. */
	boolean recordFailure();

	static FailureWindow of(CircuitBreakerConfig config, TimeSource time) {
		Integer size = config.slidingWindowSize();
		if (size != null) {
			return new CountWindow(size, new Threshold(config, Math.min(config.minimumCalls(), size)));
		}
		Duration period = config.slidingWindowDuration();
		if (period != null) {
			return new TimeWindow(period, new Threshold(config, config.minimumCalls()), time);
		}
		return new FailureStreak(config.failureThreshold());
	}

	/**
	 * A number of failures or, if {@code percent} is set, a share of the calls.
	 */
	record Threshold(int failures, @Nullable Double percent, int minimumCalls) {

		Threshold(CircuitBreakerConfig config, int minimumCalls) {
			this(config.failureThreshold(), config.failureRateThreshold(), minimumCalls);
		}

		boolean isReached(long failed, long calls) {
			return (this.percent != null) ? calls >= this.minimumCalls && failed * 100.0 >= this.percent * calls
					: failed >= this.failures;
		}

	}

}
