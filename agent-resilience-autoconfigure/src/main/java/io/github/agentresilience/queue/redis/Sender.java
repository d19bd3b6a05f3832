package io.github.agentresilience.queue.redis;

import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/**
 * The identity under which Redis keeps a receipt. It has one request under way at a time.
 */
final class Sender {

	private final String id = UUID.randomUUID().toString();

	private long serial;

	/** Returns the first arguments of a new request, for the caller to add to. */
	List<Object> nextRequest() {
		List<Object> request = new ArrayList<>();
		request.add(this.id);
		request.add(++this.serial);
		return request;
	}

}
