package io.github.agentresilience.queue;

import org.jspecify.annotations.Nullable;

/**
 * Redis could not be reached in time. The operation may still have taken effect, so give
 * jobs an {@linkplain Job#withId id} if you enqueue them again.
 */
public final class QueueUnavailableException extends JobQueueException {

	private static final long serialVersionUID = 1L;

	public QueueUnavailableException(@Nullable String message, @Nullable Throwable cause) {
		super(message, cause);
	}

}
