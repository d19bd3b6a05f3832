/**
 * The circuit breaker and its registry, in plain Java. The state machine is in
 * {@code Circuit} and its three phases.
 */
@NullMarked
package io.github.agentresilience.breaker;

import org.jspecify.annotations.NullMarked;
