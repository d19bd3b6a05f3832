package io.github.agentresilience.aop;

import io.github.agentresilience.breaker.CircuitBreakerRegistry;
import jakarta.annotation.PostConstruct;
import org.junit.jupiter.api.Test;

import org.springframework.context.SmartLifecycle;
import org.springframework.core.convert.converter.Converter;

import static org.assertj.core.api.Assertions.assertThat;

class TypeAnnotationTests {

	@Test
	void coversPublicMethodsButNotTheFallbackOrToString() {
		ProtectedContexts.with(WholeClass.class).run((context) -> {
			assertThat(context.getBean(CircuitBreakerRegistry.class).summary()).containsOnlyKeys("WholeClass.ask");
			assertThat(context.getBean(WholeClass.class).ask()).isEqualTo("instead");
		});
	}

	@Test
	void sparesLifecycleCallbacksButNotOtherMethodsOfSpringsInterfaces() {
		ProtectedContexts.with(Managed.class)
			.run((context) -> assertThat(context.getBean(CircuitBreakerRegistry.class).summary())
				.containsOnlyKeys("Managed.convert", "Managed.andThen"));
	}

	@Test
	void onAnInterfaceCoversItsSubinterfacesButNotTheRestOfTheClass() {
		ProtectedContexts.with(Station.class)
			.run((context) -> assertThat(context.getBean(CircuitBreakerRegistry.class).summary())
				.containsOnlyKeys("Station.today"));
	}

	@Test
	void thatCoversNothingStopsStartUp() {
		ProtectedContexts.with(Marked.class)
			.run((context) -> assertThat(context).getFailure()
				.rootCause()
				.hasMessageContaining("covers none of its methods"));
	}

	@CircuitProtected(fallback = "instead")
	static class WholeClass {

		public String ask() {
			throw new IllegalStateException();
		}

		public String instead() {
			return "instead";
		}

		@Override
		public String toString() {
			return "whole";
		}

	}

	@CircuitProtected
	static class Managed implements Converter<String, String>, SmartLifecycle, AutoCloseable {

		@Override
		public String convert(String source) {
			return source;
		}

		@PostConstruct
		public void prepare() {
		}

		@Override
		public void start() {
		}

		@Override
		public void stop() {
		}

		@Override
		public boolean isRunning() {
			return true;
		}

		@Override
		public void close() {
		}

	}

	@CircuitProtected
	interface Remote {

	}

	interface Weather extends Remote {

		String today();

	}

	static class Station implements Weather {

		@Override
		public String today() {
			return "rain";
		}

		public String getName() {
			return "station";
		}

	}

	static class Marked implements Remote {

		public void work() {
		}

	}

}
