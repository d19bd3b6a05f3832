package io.github.agentresilience.queue;

/**
 * Which jobs run first. Within one priority they run first in, first out.
 */
public enum Priority {

	/** Runs before all others. */
	HIGH,

	/** The default. */
	NORMAL,

	/** Runs when nothing else is ready. Retries wait here too. */
	LOW

}
