package io.github.agentresilience.sample;

import io.github.agentresilience.queue.Job;

/**
 * The payload of a job.
 *
 * @param topic what to write about
 * @param trouble what goes wrong with it, for the tour's sake
 */
public record Report(String topic, Trouble trouble) {

	public static Job about(String topic, Trouble trouble) {
		return Job.of(new Report(topic, trouble));
	}

	/**
	 * What goes wrong.
	 */
	public enum Trouble {

		NONE, FAILS_ONCE, MEETS_A_BUG

	}

}
