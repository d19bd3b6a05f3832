package io.github.agentresilience.breaker;

import java.util.concurrent.TimeUnit;

/**
 * Stands as a breaker's last failure when a call succeeded, but too slowly. It is never
 * thrown.
 */
final class SlowCallException extends RuntimeException {

	private static final long serialVersionUID = 1L;

	SlowCallException(long nanos) {
		super("The call took " + TimeUnit.NANOSECONDS.toMillis(nanos) + " ms", null, false, false);
	}

}
