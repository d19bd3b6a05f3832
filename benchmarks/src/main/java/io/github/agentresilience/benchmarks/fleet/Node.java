package io.github.agentresilience.benchmarks.fleet;

import java.time.Duration;

import io.github.agentresilience.aop.CircuitProtected;
import io.github.agentresilience.benchmarks.Dependency;
import io.github.agentresilience.benchmarks.StarterApplication;
import io.github.agentresilience.breaker.CircuitBreakerRegistry;
import io.github.agentresilience.breaker.CircuitState;
import io.github.agentresilience.queue.JobHandler;
import io.github.agentresilience.queue.JobQueue;
import io.github.agentresilience.queue.JobQueues;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;

import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.web.client.RestClient;

/**
 * One application of the fleet. It works two queues that differ only in their breaker:
 * ours, which is shared and which the queue waits for, and Resilience4j's.
 * <p>
 * The settings are the defaults, with every time divided by a hundred.
 */
final class Node implements AutoCloseable {

	static final int FAILURE_THRESHOLD = 5;

	static final Duration RECOVERY_TIMEOUT = Duration.ofMillis(300);

	private final io.github.resilience4j.circuitbreaker.CircuitBreaker peer = io.github.resilience4j.circuitbreaker.CircuitBreaker
		.of("llm",
				CircuitBreakerConfig.custom()
					.slidingWindowSize(FAILURE_THRESHOLD)
					.minimumNumberOfCalls(FAILURE_THRESHOLD)
					.failureRateThreshold(100)
					.waitDurationInOpenState(RECOVERY_TIMEOUT)
					.permittedNumberOfCallsInHalfOpenState(1)
					.writableStackTraceEnabled(false)
					.build());

	private final ConfigurableApplicationContext context;

	Node(String redisUrl, int dependencyPort) {
		this.context = StarterApplication.builder(redisUrl)
			.properties("agent-resilience.breakers.default.sync=fleet",
					"agent-resilience.breakers.default.failure-threshold=" + FAILURE_THRESHOLD,
					"agent-resilience.breakers.llm.recovery-timeout=" + RECOVERY_TIMEOUT,
					"agent-resilience.queues.default.concurrency=8", "agent-resilience.queues.default.backoff=10ms",
					"agent-resilience.queues.ours.breaker=llm")
			.initializers((GenericApplicationContext beans) -> beans.registerBean(Handlers.class,
					Dependency.client(dependencyPort), this.peer))
			.run();
	}

	JobQueue queue(String name) {
		return this.context.getBean(JobQueues.class).get(name);
	}

	CircuitBreakerRegistry breakers() {
		return this.context.getBean(CircuitBreakerRegistry.class);
	}

	/** Returns whether both libraries' breakers let calls through. */
	boolean isClosed() {
		return breakers().get("llm").state() == CircuitState.CLOSED
				&& this.peer.getState() == io.github.resilience4j.circuitbreaker.CircuitBreaker.State.CLOSED;
	}

	@Override
	public void close() {
		this.context.close();
	}

	static class Handlers {

		private final RestClient client;

		private final io.github.resilience4j.circuitbreaker.CircuitBreaker peer;

		Handlers(RestClient client, io.github.resilience4j.circuitbreaker.CircuitBreaker peer) {
			this.client = client;
			this.peer = peer;
		}

		@JobHandler("ours")
		@CircuitProtected("llm")
		void ours(String prompt) {
			ask(prompt);
		}

		@JobHandler("peer")
		void peer(String prompt) {
			this.peer.executeRunnable(() -> ask(prompt));
		}

		private void ask(String prompt) {
			this.client.get().uri("/{prompt}", prompt).retrieve().toBodilessEntity();
		}

	}

}
