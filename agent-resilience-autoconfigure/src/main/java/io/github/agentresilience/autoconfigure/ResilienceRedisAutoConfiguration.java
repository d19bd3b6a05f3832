package io.github.agentresilience.autoconfigure;

import org.springframework.boot.autoconfigure.AutoConfiguration;

/**
 * Connects queues and shared breakers to Redis.
 */
@AutoConfiguration(after = CircuitBreakerAutoConfiguration.class)
public final class ResilienceRedisAutoConfiguration {

}
