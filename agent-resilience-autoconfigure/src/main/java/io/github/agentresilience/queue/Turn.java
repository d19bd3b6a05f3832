package io.github.agentresilience.queue;

import java.util.List;

import org.jspecify.annotations.Nullable;

/**
 * One thread's part in a round trip of the {@link Exchange}, and its share of the answer.
 */
final class Turn {

	/** The run to settle, if any. */
	final @Nullable Run run;

	/** How the run has ended, or null to renew it. */
	final @Nullable Ending ending;

	final boolean wantsJob;

	boolean answered;

	/** Whether the run's lease was still held. */
	boolean accepted;

	@Nullable Run claimed;

	/** Jobs that the store buried on this trip, for this thread to report. */
	List<String> buried = List.of();

	Turn(@Nullable Run run, @Nullable Ending ending, boolean wantsJob) {
		this.run = run;
		this.ending = ending;
		this.wantsJob = wantsJob;
	}

}
