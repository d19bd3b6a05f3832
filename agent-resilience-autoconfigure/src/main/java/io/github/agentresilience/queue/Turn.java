package io.github.agentresilience.queue;

import java.util.List;

import org.jspecify.annotations.Nullable;

/**
 * One thread's part in a round trip of the {@link Exchange}, and its share of the answer.
 */
final class Turn {

	/** The run whose ending is to be sent, if any. */
	final @Nullable Run run;

	final boolean wantsJob;

	boolean answered;

	/** Whether the run's lease was still held. */
	boolean accepted;

	@Nullable Run claimed;

	/** Jobs that the store buried on this trip, for this thread to report. */
	List<String> buried = List.of();

	Turn(@Nullable Run run, boolean wantsJob) {
		this.run = run;
		this.wantsJob = wantsJob;
	}

}
