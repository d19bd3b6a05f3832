package io.github.agentresilience.benchmarks.fleet;

import io.github.agentresilience.benchmarks.StarterApplication;
import io.github.agentresilience.breaker.CheckedCall;
import io.github.agentresilience.breaker.CircuitBreaker;
import io.github.agentresilience.breaker.CircuitBreakerRegistry;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

import org.springframework.context.ConfigurableApplicationContext;

/**
 * Calls the closed breaker of a running application.
 */
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init")
public class CallBenchmark {

	@Param("none")
	public String sync;

	@Param("")
	public String redisUrl;

	private final CheckedCall<String, RuntimeException> call = () -> "answer";

	private ConfigurableApplicationContext context;

	private CircuitBreaker breaker;

	@Setup
	public void start() {
		this.context = StarterApplication.builder(this.redisUrl)
			.properties("agent-resilience.breakers.closed.sync=" + this.sync)
			.run();
		this.breaker = this.context.getBean(CircuitBreakerRegistry.class).get("closed");
	}

	@TearDown
	public void stop() {
		this.context.close();
	}

	@Benchmark
	public String closed() {
		return this.breaker.call(this.call);
	}

}
