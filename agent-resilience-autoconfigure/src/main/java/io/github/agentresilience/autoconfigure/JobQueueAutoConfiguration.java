package io.github.agentresilience.autoconfigure;

import org.springframework.boot.autoconfigure.AutoConfiguration;

/**
 * Builds the job queues.
 */
@AutoConfiguration(after = ResilienceRedisAutoConfiguration.class)
public final class JobQueueAutoConfiguration {

}
