package io.github.agentresilience.queue;

/**
 * The job no longer belongs to this delivery, so what was asked had no effect. Another
 * worker runs the job, or has run it.
 */
public final class LeaseLostException extends RuntimeException {

	private static final long serialVersionUID = 1L;

	LeaseLostException(String job) {
		super(job + " is no longer held by this worker");
	}

}
