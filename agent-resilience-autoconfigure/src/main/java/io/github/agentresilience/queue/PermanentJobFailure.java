package io.github.agentresilience.queue;

import org.jspecify.annotations.Nullable;

/**
 * Thrown by a handler, alone or as a cause, when another attempt cannot help. The job
 * becomes a dead letter at once.
 */
public class PermanentJobFailure extends RuntimeException {

	private static final long serialVersionUID = 1L;

	public PermanentJobFailure(String message) {
		super(message);
	}

	public PermanentJobFailure(String message, @Nullable Throwable cause) {
		super(message, cause);
	}

}
