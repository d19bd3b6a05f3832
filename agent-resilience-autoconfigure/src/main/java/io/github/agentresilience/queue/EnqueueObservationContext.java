package io.github.agentresilience.queue;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import io.micrometer.observation.transport.SenderContext;

/**
 * The context of the observation {@code agent.resilience.enqueue}. The headers that a
 * tracer puts in its carrier are stored with each job of the call.
 */
public final class EnqueueObservationContext extends SenderContext<Map<String, String>> {

	private final Map<String, String> headers = new HashMap<>();

	private final String queue;

	EnqueueObservationContext(String queue) {
		super((carrier, key, value) -> Objects.requireNonNull(carrier).put(key, value));
		this.queue = queue;
		setCarrier(this.headers);
	}

	public String queue() {
		return this.queue;
	}

	Map<String, String> headers() {
		return this.headers;
	}

	Observation observation(ObservationRegistry registry) {
		return Observation.createNotStarted("agent.resilience.enqueue", () -> this, registry)
			.contextualName(this.queue + " send")
			.lowCardinalityKeyValue("queue", this.queue);
	}

}
