/**
 * Breaker state in Redis: checkpoints that survive a restart, and a fleet that trips,
 * probes and recovers as one. Redis is never on a call's path.
 */
@NullMarked
package io.github.agentresilience.fleet;

import org.jspecify.annotations.NullMarked;
