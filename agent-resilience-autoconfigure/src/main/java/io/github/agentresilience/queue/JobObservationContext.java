package io.github.agentresilience.queue;

import java.util.Locale;
import java.util.Map;

import io.github.agentresilience.queue.QueueStore.Claim;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import io.micrometer.observation.transport.ReceiverContext;
import org.jspecify.annotations.Nullable;

/**
 * The context of the observation {@code agent.resilience.job}, which covers one run. Its
 * carrier holds the headers from {@link EnqueueObservationContext}.
 */
public final class JobObservationContext extends ReceiverContext<Map<String, String>> {

	private final String queue;

	private JobObservationContext(String queue, Claim claim) {
		super(Map::get);
		this.queue = queue;
		setCarrier(claim.job().trace());
	}

	public String queue() {
		return this.queue;
	}

	static Observation start(ObservationRegistry registry, String queue, Claim claim) {
		if (registry.isNoop()) {
			return Observation.NOOP;
		}
		return Observation
			.createNotStarted("agent.resilience.job", () -> new JobObservationContext(queue, claim), registry)
			.contextualName(queue + " process")
			.lowCardinalityKeyValue("queue", queue)
			.lowCardinalityKeyValue("outcome", "none")
			.highCardinalityKeyValue("job.id", claim.job().id())
			.highCardinalityKeyValue("job.attempt", Integer.toString(claim.counts().attempts() + 1))
			.start();
	}

	static void stop(Observation observation, JobOutcome outcome, @Nullable Throwable failure) {
		if (!observation.isNoop()) {
			if (failure != null) {
				observation.error(failure);
			}
			observation.lowCardinalityKeyValue("outcome", outcome.name().toLowerCase(Locale.ROOT)).stop();
		}
	}

}
