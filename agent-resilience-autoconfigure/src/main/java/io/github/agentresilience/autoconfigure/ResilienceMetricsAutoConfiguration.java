package io.github.agentresilience.autoconfigure;

import org.springframework.boot.autoconfigure.AutoConfiguration;

/**
 * Adds the meters.
 */
@AutoConfiguration
public final class ResilienceMetricsAutoConfiguration {

}
