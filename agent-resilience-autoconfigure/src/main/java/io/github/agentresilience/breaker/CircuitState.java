package io.github.agentresilience.breaker;

/**
 * Whether a breaker lets calls through.
 */
public enum CircuitState {

	/** All calls go through. */
	CLOSED,

	/** All calls are rejected. */
	OPEN,

	/** The open time is over, and probes go through. */
	HALF_OPEN

}
