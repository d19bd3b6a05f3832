package io.github.agentresilience.queue;

import java.lang.reflect.Type;
import java.util.Objects;

import org.jspecify.annotations.Nullable;
import tools.jackson.databind.ObjectMapper;

import org.springframework.util.unit.DataSize;

/**
 * Writes and reads one queue's payloads and step results with the application's mapper.
 */
final class Json {

	private final ObjectMapper mapper;

	private final DataSize maxSize;

	Json(ObjectMapper mapper, DataSize maxSize) {
		this.mapper = mapper;
		this.maxSize = maxSize;
	}

	/**
	 * Writes a value.
	 * @param what its role, as the start of a sentence
	 */
	byte[] write(String what, @Nullable Object value) {
		byte[] bytes;
		try {
			bytes = this.mapper.writeValueAsBytes(value);
		}
		catch (RuntimeException ex) {
			throw new IllegalArgumentException(what + " cannot be written as JSON: " + ex.getMessage(), ex);
		}
		if (bytes.length > this.maxSize.toBytes()) {
			throw new IllegalArgumentException(
					"%s has %d bytes as JSON, and the queue's max-payload-size is %d. Raise that, or store the data elsewhere and pass a reference"
						.formatted(what, bytes.length, this.maxSize.toBytes()));
		}
		return bytes;
	}

	@SuppressWarnings("TypeParameterUnusedInFormals") // Callers hold the type's token.
	<T> T read(byte[] bytes, Type type) {
		return this.mapper.readValue(bytes, this.mapper.constructType(type));
	}

	@SuppressWarnings("TypeParameterUnusedInFormals")
	<T> T readPayload(byte[] bytes, Type type) {
		try {
			return Objects.requireNonNull(read(bytes, type), "it is null");
		}
		catch (RuntimeException ex) {
			throw new UnreadablePayloadException("The payload cannot be read as " + type.getTypeName(), ex);
		}
	}

}
