package io.github.agentresilience.aop;

import java.io.IOException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

import io.github.agentresilience.breaker.CircuitBreaker;
import io.github.agentresilience.breaker.CircuitBreakerRegistry;
import io.github.agentresilience.breaker.ManualTimeSource;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.test.StepVerifier;

import static org.assertj.core.api.Assertions.assertThat;

class AsyncMethodTests {

	private final AtomicInteger calls = new AtomicInteger();

	private Agent agent;

	private ManualTimeSource time;

	private CircuitBreaker breaker;

	private void inContext(Runnable test) {
		ProtectedContexts.with(Agent.class).run((context) -> {
			this.agent = context.getBean(Agent.class);
			this.time = context.getBean(ManualTimeSource.class);
			this.breaker = context.getBean(CircuitBreakerRegistry.class).get("llm");
			test.run();
		});
	}

	/** Each attempt gets the next answer, and the last one repeats. A null is a throw. */
	@SafeVarargs
	private <T> Supplier<T> attempts(T... answers) {
		return () -> Objects.requireNonNull(answers[Math.min(this.calls.getAndIncrement(), answers.length - 1)]);
	}

	private void waitOutTheBackoffs() {
		this.time.advance(Duration.ofSeconds(1));
		this.time.advance(Duration.ofSeconds(2));
	}

	@Test
	void failedFutureAndAThrowAreBothRetried() {
		inContext(() -> {
			CompletableFuture<String> result = this.agent.future(attempts(
					CompletableFuture.failedFuture(new IOException()), null, CompletableFuture.completedFuture("ok")));
			waitOutTheBackoffs();
			assertThat(result).isCompletedWithValue("ok");
			assertThat(this.breaker.status().failures()).isEqualTo(2);
		});
	}

	@Test
	void futureFallbackGetsTheUnwrappedException() {
		inContext(() -> {
			CompletableFuture<String> result = this.agent
				.future(() -> CompletableFuture.<String>failedFuture(new IOException("down")).thenApply(String::strip));
			waitOutTheBackoffs();
			assertThat(result).isCompletedWithValue("fallback: down");
		});
	}

	@Test
	void cancellingTheOuterFutureStopsTheInnerCall() {
		inContext(() -> {
			CompletableFuture<String> inner = new CompletableFuture<>();
			this.agent.future(attempts(inner)).cancel(true);
			waitOutTheBackoffs();
			assertThat(inner).isCancelled();
			assertThat(this.calls).hasValue(1);
			assertThat(this.breaker.status().failures()).isZero();
		});
	}

	@Test
	void cancellingDuringTheWaitStopsTheRetries() {
		inContext(() -> {
			this.agent.future(attempts(CompletableFuture.failedFuture(new IOException()))).cancel(true);
			this.agent.mono(attempts(Mono.error(new IOException()))).subscribe().dispose();
			waitOutTheBackoffs();
			assertThat(this.calls).hasValue(2);
		});
	}

	@Test
	void monoIsRetriedAndThenFallsBack() {
		inContext(() -> {
			Mono<String> mono = this.agent.mono(attempts(Mono.error(new IOException()), null));
			assertThat(this.calls).hasValue(0);
			StepVerifier.create(mono).then(this::waitOutTheBackoffs).expectNext("fallback").verifyComplete();
			assertThat(this.calls).hasValue(3);
		});
	}

	@Test
	void monoCancelledAfterItsValueIsASuccess() {
		inContext(() -> {
			StepVerifier.create(this.agent.mono(() -> Mono.just("ok")).flux().next()).expectNext("ok").verifyComplete();
			assertThat(this.breaker.status().successes()).isOne();
		});
	}

	@Test
	void subscribersContextAndDemandReachTheSource() {
		inContext(() -> StepVerifier
			.create(this.agent.flux(() -> Flux.deferContextual((context) -> Flux.just(context.get("user"), "more")))
				.contextWrite((context) -> context.put("user", "ada")), 1)
			.expectNext("ada")
			.thenCancel()
			.verify());
		assertThat(this.breaker.status().successes()).isOne();
	}

	@Test
	void cancelledMonoReachesTheSourceAndFreesTheProbe() {
		inContext(() -> {
			this.breaker.forceOpen("test", Duration.ofSeconds(1));
			StepVerifier.create(this.agent.mono(Mono::never)).expectNext("fallback").verifyComplete();
			this.time.advance(Duration.ofSeconds(1));
			AtomicBoolean cancelled = new AtomicBoolean();
			this.agent.mono(() -> Mono.<String>never().doOnCancel(() -> cancelled.set(true))).subscribe().dispose();
			assertThat(cancelled).isTrue();
			assertThat(this.breaker.admits()).isOne();
		});
	}

	@Test
	void fluxIsRetriedOrReplacedOnlyBeforeItsFirstElement() {
		inContext(() -> {
			Flux<String> broken = Flux.just("a").concatWith(Flux.error(new IOException()));
			StepVerifier.create(this.agent.flux(attempts(Flux.error(new IOException()), broken)))
				.then(this::waitOutTheBackoffs)
				.expectNext("a")
				.verifyError(IOException.class);
			assertThat(this.calls).hasValue(2);
			assertThat(this.breaker.status().failures()).isEqualTo(2);
		});
	}

	@CircuitProtected(value = "llm", fallback = "other")
	@RetryProtected("llm")
	static class Agent {

		@CircuitProtected(value = "llm", fallback = "otherFuture")
		public CompletableFuture<String> future(Supplier<CompletableFuture<String>> call) {
			return call.get();
		}

		public Mono<String> mono(Supplier<Mono<String>> call) {
			return call.get();
		}

		@CircuitProtected(value = "llm", fallback = "otherFlux")
		public Flux<String> flux(Supplier<Flux<String>> call) {
			return call.get();
		}

		CompletableFuture<String> otherFuture(Supplier<CompletableFuture<String>> call, IOException failure) {
			return CompletableFuture.completedFuture("fallback: " + failure.getMessage());
		}

		Mono<String> other(Supplier<Mono<String>> call) {
			return Mono.just("fallback");
		}

		Flux<String> otherFlux(Supplier<Flux<String>> call) {
			return Flux.just("fallback");
		}

	}

}
