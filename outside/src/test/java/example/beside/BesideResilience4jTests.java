package example.beside;

import java.util.concurrent.atomic.AtomicInteger;

import io.github.agentresilience.aop.CircuitProtected;
import io.github.resilience4j.circuitbreaker.annotation.CircuitBreaker;
import org.junit.jupiter.api.Test;

import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.health.registry.HealthContributorRegistry;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.resilience.annotation.EnableResilientMethods;
import org.springframework.resilience.annotation.Retryable;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * An application that also uses Resilience4j and Spring's own retry.
 */
@SpringBootTest(classes = BesideResilience4jTests.Agent.class,
		properties = "management.health.circuitbreakers.enabled=true")
class BesideResilience4jTests {

	@Test
	void eachLibraryEnforcesItsOwnAnnotations(@Autowired Agent agent) {
		assertThat(agent.ours()).isEqualTo("fallback");
		assertThat(agent.theirs()).isEqualTo("fallback");
		assertThat(agent.springs(new AtomicInteger())).isEqualTo(2);
	}

	@Test
	void bothHealthComponentsExist(@Autowired HealthContributorRegistry health) {
		assertThat(health.stream().map((entry) -> entry.name())).contains("circuitBreakers",
				"agentResilienceCircuitBreakers");
	}

	@EnableAutoConfiguration
	@EnableResilientMethods(proxyTargetClass = true)
	static class Agent {

		@CircuitProtected(value = "llm", fallback = "fallback")
		public String ours() {
			throw new IllegalStateException();
		}

		@CircuitBreaker(name = "llm", fallbackMethod = "fallback")
		public String theirs() {
			throw new IllegalStateException();
		}

		@Retryable(delay = 1)
		public int springs(AtomicInteger calls) {
			if (calls.incrementAndGet() == 1) {
				throw new IllegalStateException();
			}
			return calls.get();
		}

		public String fallback(Exception failure) {
			return "fallback";
		}

	}

}
