package io.github.agentresilience.benchmarks.queue;

/**
 * A queue library under measurement. Each times itself, through its public API, on one
 * queue whose payloads are JSON objects of the given size.
 */
interface Contender extends AutoCloseable {

	/** Enqueues jobs one by one from concurrent callers, and returns the seconds. */
	double enqueue(int jobs, int bytes, int callers);

	/** Enqueues jobs a thousand at a time, and returns the seconds. */
	double enqueueAll(int jobs, int bytes);

	/** Returns the seconds until an empty handler has completed that many jobs. */
	double drain(int jobs, int concurrency);

	/** Claims and completes jobs in a loop, and returns the seconds. */
	double drainByHand(int jobs);

	/** Returns the median milliseconds from an enqueue to an idle handler's start. */
	double idleLatency(int jobs);

	@Override
	void close();

}
