package io.github.agentresilience.queue;

import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;

import io.github.agentresilience.breaker.CircuitBreakerRegistry;
import io.github.agentresilience.failure.FailureClassification;
import io.micrometer.observation.ObservationRegistry;
import tools.jackson.databind.ObjectMapper;

/**
 * What all the queues of one application share.
 *
 * @param suspectSlot the one permit to run a job that may be killing its workers
 */
record Node(ObjectMapper mapper, CircuitBreakerRegistry breakers, FailureClassification classification,
		Supplier<ObservationRegistry> observations, List<JobListener> listeners, Semaphore suspectSlot) {
}
