/**
 * One outage on four nodes, beside Resilience4j with plain job retries.
 */
@NullMarked
package io.github.agentresilience.benchmarks.fleet;

import org.jspecify.annotations.NullMarked;
