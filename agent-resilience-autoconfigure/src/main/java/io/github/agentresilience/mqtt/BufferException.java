package io.github.agentresilience.mqtt;

import org.jspecify.annotations.Nullable;

/**
 * The buffer could not be opened, read or written. A message whose publishing throws this
 * was not accepted.
 */
public class BufferException extends RuntimeException {

	private static final long serialVersionUID = 1L;

	BufferException(String message, @Nullable Throwable cause) {
		super(message, cause);
	}

}
