package io.github.agentresilience.autoconfigure;

import org.springframework.boot.autoconfigure.AutoConfiguration;

/**
 * Builds the MQTT publisher.
 */
@AutoConfiguration(after = CircuitBreakerAutoConfiguration.class)
public final class MqttPublisherAutoConfiguration {

}
