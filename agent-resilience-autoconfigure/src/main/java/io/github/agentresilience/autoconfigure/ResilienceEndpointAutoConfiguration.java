package io.github.agentresilience.autoconfigure;

import org.springframework.boot.autoconfigure.AutoConfiguration;

/**
 * Adds the {@code resilience} endpoint.
 */
@AutoConfiguration
public final class ResilienceEndpointAutoConfiguration {

}
