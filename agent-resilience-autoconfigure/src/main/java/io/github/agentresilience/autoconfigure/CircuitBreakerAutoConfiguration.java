package io.github.agentresilience.autoconfigure;

import java.util.stream.Stream;

import io.github.agentresilience.breaker.BreakerSync;
import io.github.agentresilience.breaker.CircuitBreakerConfig;
import io.github.agentresilience.breaker.CircuitBreakerRegistry;
import io.github.agentresilience.breaker.TimeSource;
import io.github.agentresilience.failure.FailureClassification;
import io.github.agentresilience.failure.FailureClassifier;
import io.github.agentresilience.failure.http.HttpClassifiers;
import io.github.agentresilience.retry.RetryConfig;
import io.github.agentresilience.retry.RetryRegistry;

import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.env.ConfigurableEnvironment;

/**
 * Builds the breaker and retry registries from the {@code agent-resilience} settings.
 */
@AutoConfiguration
public final class CircuitBreakerAutoConfiguration {

	@Bean
	@Lazy(false)
	Settings agentResilienceSettings(ConfigurableEnvironment environment, ConfigurableListableBeanFactory beans) {
		return new Settings(environment, beans.getBeanClassLoader());
	}

	@Bean
	@Lazy(false)
	ClassifierBeans agentResilienceClassifiers(ObjectProvider<FailureClassifier> beans,
			ObjectProvider<TimeSource> time) {
		return new ClassifierBeans(beans, HttpClassifiers.available(time.getIfAvailable(TimeSource::system)));
	}

	@Bean
	@ConditionalOnMissingBean
	FailureClassification agentResilienceFailureClassification(ClassifierBeans classifiers) {
		return FailureClassification.using(classifiers);
	}

	@Bean
	@Lazy(false)
	TransitionEvents agentResilienceTransitionEvents(ApplicationEventPublisher events) {
		return new TransitionEvents(events);
	}

	@Bean
	NamedSections<CircuitBreakerConfig.Builder, CircuitBreakerConfig> agentResilienceBreakerSettings(
			Settings settings) {
		return BreakerKeys.read(settings);
	}

	@Bean
	@Lazy(false)
	@ConditionalOnMissingBean
	CircuitBreakerRegistry agentResilienceCircuitBreakerRegistry(
			NamedSections<CircuitBreakerConfig.Builder, CircuitBreakerConfig> settings,
			FailureClassification classification, ObjectProvider<TimeSource> time, ObjectProvider<BreakerSync> fleet,
			TransitionEvents events) {
		BreakerSync sync = Stream.concat(Stream.of("default"), settings.entryNames().stream())
			.filter((name) -> settings.draft(name).isSynced())
			.findFirst()
			.map((name) -> fleet.getIfAvailable(() -> {
				throw settings.entry(name)
					.mistake("sync", "needs Redis, but none is configured",
							ResilienceRedisAutoConfiguration.NO_REDIS_FIX);
			}))
			.orElse(null);
		CircuitBreakerRegistry registry = new CircuitBreakerRegistry(settings, classification,
				time.getIfAvailable(TimeSource::system), sync);
		registry.addListener(events);
		settings.declaredNames().stream().filter(NamedSections::standsAlone).forEach(registry::get);
		if (sync != null) {
			sync.start((name) -> {
				if (settings.draft(name).isSynced()) {
					registry.get(name);
				}
			});
		}
		return registry;
	}

	@Bean
	@Lazy(false)
	@ConditionalOnMissingBean
	RetryRegistry agentResilienceRetryRegistry(Settings settings, FailureClassification classification,
			ObjectProvider<TimeSource> time) {
		NamedSections<RetryConfig.Builder, RetryConfig> retries = settings
			.namedSections("retries", RetryKeys.KEYS, RetryConfig::builder, RetryConfig.Builder::build)
			.check();
		RetryRegistry registry = new RetryRegistry(retries, classification, time.getIfAvailable(TimeSource::system));
		retries.declaredNames().stream().filter(NamedSections::standsAlone).forEach(registry::get);
		return registry;
	}

}
