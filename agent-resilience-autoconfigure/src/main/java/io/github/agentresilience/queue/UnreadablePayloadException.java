package io.github.agentresilience.queue;

import org.jspecify.annotations.Nullable;

/**
 * A payload does not fit the type that was asked for. The dead letter keeps its bytes.
 */
public final class UnreadablePayloadException extends PermanentJobFailure {

	private static final long serialVersionUID = 1L;

	UnreadablePayloadException(String message, @Nullable Throwable cause) {
		super(message, cause);
	}

}
