package io.github.agentresilience.benchmarks.breaker;

import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.IntStream;

import io.github.agentresilience.breaker.CircuitBreakerRegistry;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.health.registry.HealthContributorRegistry;
import org.springframework.context.ConfigurableApplicationContext;

/**
 * Asks for the health of a thousand breakers.
 */
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init")
public class HealthBenchmark {

	private static final int BREAKERS = 1000;

	@Param("ours")
	public String library;

	@Param("false")
	public boolean meters;

	private ConfigurableApplicationContext context;

	private HealthIndicator indicator;

	@Setup
	public void start() {
		this.context = Applications.start(this.library, this.meters);
		Consumer<String> create = this.library.equals("ours") ? this.context.getBean(CircuitBreakerRegistry.class)::get
				: this.context
					.getBean(io.github.resilience4j.circuitbreaker.CircuitBreakerRegistry.class)::circuitBreaker;
		IntStream.range(0, BREAKERS).mapToObj((i) -> "tenant-" + i).forEach(create);
		this.indicator = (HealthIndicator) Objects
			.requireNonNull(this.context.getBean(HealthContributorRegistry.class).getContributor("circuitBreakers"));
		if (health().getDetails().size() != BREAKERS) {
			throw new IllegalStateException("The health of " + this.library + " lacks breakers");
		}
	}

	@TearDown
	public void stop() {
		this.context.close();
	}

	@Benchmark
	public Health health() {
		return Objects.requireNonNull(this.indicator.health());
	}

}
