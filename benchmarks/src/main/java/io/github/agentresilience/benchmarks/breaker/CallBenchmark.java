package io.github.agentresilience.benchmarks.breaker;

import java.time.Duration;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.logging.LogManager;
import java.util.stream.IntStream;

import dev.failsafe.Failsafe;
import dev.failsafe.function.CheckedSupplier;
import io.github.agentresilience.breaker.CheckedCall;
import io.github.agentresilience.breaker.CircuitBreaker;
import io.github.agentresilience.breaker.CircuitBreakerConfig;
import io.github.agentresilience.breaker.CircuitBreakerOpenException;
import io.github.agentresilience.breaker.CircuitBreakerRegistry;
import io.github.agentresilience.breaker.TimeSource;
import io.github.resilience4j.circuitbreaker.CallNotPermittedException;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig.SlidingWindowType;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/**
 * Calls breakers in plain Java.
 */
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init")
public class CallBenchmark {

	private static final String[] NAMES = IntStream.range(0, 10_000)
		.mapToObj((i) -> "tenant-" + i)
		.toArray(String[]::new);

	@Param("ours")
	public String library;

	/** One of "none", "count" and "time". The peers always have a window. */
	@Param("none")
	public String window;

	private final String text = "x".repeat(200);

	private Supplier<Object> closed;

	private Supplier<Object> rejected;

	private Function<String, Object> byName;

	private int next;

	@Setup
	public void create() {
		LogManager.getLogManager().reset();
		switch (this.library) {
			case "ours" -> createOurs();
			case "peer" -> createResilience4j();
			default -> createFailsafe();
		}
	}

	private void createOurs() {
		CircuitBreakerRegistry registry = new CircuitBreakerRegistry(CircuitBreakerConfig.builder()
			.slidingWindowSize(this.window.equals("count") ? 100 : null)
			.slidingWindowDuration(this.window.equals("time") ? Duration.ofSeconds(10) : null)
			.failureRateThreshold(this.window.equals("none") ? null : 50.0)
			.build(), TimeSource.system());
		CheckedCall<String, RuntimeException> call = () -> this.text;
		CircuitBreaker breaker = registry.get("closed");
		CircuitBreaker open = registry.get("open");
		open.forceOpen("benchmark", Duration.ofHours(1));
		this.closed = () -> breaker.call(call);
		this.byName = (name) -> registry.get(name).call(call);
		this.rejected = () -> {
			try {
				return open.call(call);
			}
			catch (CircuitBreakerOpenException rejection) {
				return rejection;
			}
		};
	}

	private void createResilience4j() {
		boolean byTime = this.window.equals("time");
		var registry = io.github.resilience4j.circuitbreaker.CircuitBreakerRegistry
			.of(io.github.resilience4j.circuitbreaker.CircuitBreakerConfig.custom()
				.slidingWindowType(byTime ? SlidingWindowType.TIME_BASED : SlidingWindowType.COUNT_BASED)
				.slidingWindowSize(byTime ? 10 : 100)
				.writableStackTraceEnabled(false)
				.build());
		Supplier<String> call = () -> this.text;
		var breaker = registry.circuitBreaker("closed");
		var open = registry.circuitBreaker("open");
		open.transitionToOpenStateFor(Duration.ofHours(1));
		this.closed = () -> breaker.executeSupplier(call);
		this.byName = (name) -> registry.circuitBreaker(name).executeSupplier(call);
		this.rejected = () -> {
			try {
				return open.executeSupplier(call);
			}
			catch (CallNotPermittedException rejection) {
				return rejection;
			}
		};
	}

	private void createFailsafe() {
		var executor = Failsafe.with(dev.failsafe.CircuitBreaker.<String>builder().withFailureThreshold(5).build());
		CheckedSupplier<String> call = () -> this.text;
		this.closed = () -> executor.get(call);
	}

	@Benchmark
	public Object closed() {
		return this.closed.get();
	}

	@Benchmark
	public Object rejected() {
		return this.rejected.get();
	}

	@Benchmark
	public Object byName() {
		this.next = (this.next + 7919) % NAMES.length;
		return this.byName.apply(NAMES[this.next]);
	}

}
