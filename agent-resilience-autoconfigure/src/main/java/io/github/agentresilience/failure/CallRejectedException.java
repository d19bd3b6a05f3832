package io.github.agentresilience.failure;

import java.time.Duration;

import org.jspecify.annotations.Nullable;

/**
 * A call that was refused before it reached the dependency. It has no stack trace, since
 * an outage produces very many of them.
 */
public abstract class CallRejectedException extends RuntimeException {

	private static final long serialVersionUID = 1L;

	protected CallRejectedException(@Nullable Throwable cause) {
		super(null, cause, false, false);
	}

	/** Returns how long to wait before calling again. Never zero. */
	public abstract Duration retryAfter();

}
