package io.github.agentresilience.queue;

import org.jspecify.annotations.Nullable;

/**
 * Redis refused an operation: it is full, it would evict jobs, or it holds a newer
 * format. The message names the fix.
 */
public class JobQueueException extends RuntimeException {

	private static final long serialVersionUID = 1L;

	public JobQueueException(@Nullable String message, @Nullable Throwable cause) {
		super(message, cause);
	}

}
