package io.github.agentresilience.benchmarks.chaos;

/**
 * One line of the {@link Journal}.
 *
 * @param kind what was seen
 * @param job the job it concerns, or 0
 * @param source the worker, or for an event the worker's thread
 * @param number the run that it concerns, or a measurement. Runs are numbered in the
 * order in which a worker begins them, across its restarts, and no two share a number.
 */
record Entry(Kind kind, long job, String source, long number) {

	Entry(Kind kind, long job) {
		this(kind, job, "", 0);
	}

	static Entry parse(String line) {
		String[] fields = line.split("\t", -1);
		return new Entry(Kind.valueOf(fields[0]), Long.parseLong(fields[1]), fields[2], Long.parseLong(fields[3]));
	}

	String line() {
		return this.kind + "\t" + this.job + "\t" + this.source + "\t" + this.number + "\n";
	}

	enum Kind {

		/** The producer's enqueue has returned. */
		ACCEPTED,

		/** A handler was called. */
		BEGAN,

		/** The handler's step has returned, so the run held the lease after it began. */
		HELD,

		/** What the step returned: the number of the run that stored it. */
		STEP,

		/** The dependency has answered with success. */
		ANSWERED,

		/** The handler's publish has returned. */
		PUBLISHED,

		/** The subscriber has received the event. */
		RECEIVED,

		/** A worker was told that its completion counts. */
		COMPLETED,

		/** A worker was told that its run does not count. */
		REFUSED,

		/** At the end, Redis lists the job as a dead letter. */
		DEAD,

		/** At the end, Redis holds something of the job. */
		STORED,

		/** The live threads of the worker that is never killed. */
		THREADS,

		/** Its heap after a full collection, in kilobytes. */
		HEAP

	}

}
