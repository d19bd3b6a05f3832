/**
 * Breakers and retries beside Resilience4j, Failsafe and Spring's own retry, by JMH.
 */
@NullMarked
package io.github.agentresilience.benchmarks.breaker;

import org.jspecify.annotations.NullMarked;
