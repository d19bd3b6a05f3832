package io.github.agentresilience.breaker;

import java.time.Duration;

import io.github.agentresilience.failure.CallRejectedException;
import org.jspecify.annotations.Nullable;

/**
 * A breaker rejected the call. The cause, if there is one, is the last failure that the
 * breaker saw; it belongs to another caller, so its text stays out of this message.
 */
public final class CircuitBreakerOpenException extends CallRejectedException {

	private static final long serialVersionUID = 1L;

	private final String breakerName;

	private final long retryAfterNanos;

	CircuitBreakerOpenException(String breakerName, long retryAfterNanos, @Nullable Throwable lastFailure) {
		super(lastFailure);
		this.breakerName = breakerName;
		this.retryAfterNanos = retryAfterNanos;
	}

	public String breakerName() {
		return this.breakerName;
	}

	@Override
	public Duration retryAfter() {
		return Duration.ofNanos(Math.max(this.retryAfterNanos, 1_000_000));
	}

	@Override
	public String getMessage() {
		return "Circuit breaker '" + this.breakerName + "' is open; retry in " + retryAfter().toMillis() + " ms";
	}

}
