package io.github.agentresilience.breaker;

/**
 * One stay in a state. See {@link Circuit}.
 */
sealed interface Phase permits ClosedPhase, OpenPhase, HalfOpenPhase {

	CircuitState state();

}
