package io.github.agentresilience.queue;

import java.time.Duration;
import java.time.Instant;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;

import org.jspecify.annotations.Nullable;

/**
 * The stored state of one queue. Each call is atomic, takes effect once even if the
 * network repeats it, and throws {@link JobQueueException} within a bounded time.
 */
@SuppressWarnings("ArrayRecordComponent") // Payloads pass through uncopied, and are never
											// compared.
public interface QueueStore {

	/** The most jobs that one {@link #enqueue} takes. */
	int MAX_ENQUEUE = 500;

	/** The most settlements, and the most claims, in one {@link #exchange}. */
	int MAX_EXCHANGE = 256;

	/** Adds jobs, and returns what became of each. */
	List<Insertion> enqueue(List<NewJob> jobs);

	/**
	 * Settles runs, promotes due jobs, takes back expired leases and claims jobs. One
	 * thread calls it at a time. After an exception the same settlements may be sent
	 * again, and get the answer that was missed.
	 */
	Round exchange(List<Settlement> settlements, Demand demand);

	/**
	 * Makes an exchange that only renews leases. One thread calls it at a time, and need
	 * not wait for the one in {@link #exchange}.
	 */
	Round renew(List<Claim> claims);

	/** Sets what to call, without blocking, when there may be new work. */
	void onWork(Runnable listener);

	/**
	 * Reads a step, after storing the result if one is given and none is there.
	 * @return null if the claim is no longer held
	 */
	@Nullable Step step(Claim claim, String name, byte @Nullable [] result);

	boolean cancel(String id);

	void setPaused(boolean paused);

	QueueStats stats();

	/** Returns the dead letters of one cause, or all for an empty cause. */
	Graveyard graveyard(String cause);

	/**
	 * Dead letters.
	 */
	interface Graveyard {

		Census census();

		/** Counts all the queue's dead letters by cause. */
		Map<String, Long> causes();

		/** Reads newest first, and may return fewer than there are, but not none. */
		List<Grave> read(long offset, int limit);

		Optional<Grave> find(String id);

		boolean remove(String id, boolean replay);

		/** Removes the oldest of those that the census counted, and returns how many. */
		int remove(Census census, int limit, boolean replay);

	}

	/**
	 * The part of a job that never changes.
	 *
	 * @param maxAttempts zero if the queue's setting applies
	 * @param trace the headers that continue the enqueuer's trace
	 */
	record StoredJob(String id, Priority priority, int maxAttempts, Map<String, String> metadata,
			Map<String, String> trace, byte[] payload) {
	}

	/**
	 * A job that is ready now, after the delay, or at the instant.
	 */
	record NewJob(StoredJob job, @Nullable Duration delay, @Nullable Instant instant) {
	}

	/**
	 * What became of a new job.
	 */
	enum Insertion {

		ADDED, SAME_PAYLOAD, OTHER_PAYLOAD, DEAD_LETTER

	}

	/**
	 * How often a job has failed, lost its lease, waited for a Retry-After and failed as
	 * a breaker's probe.
	 */
	record Counts(int attempts, int recoveries, int deferrals, int probes) {

		public static final Counts NONE = new Counts(0, 0, 0, 0);

	}

	/**
	 * A job in the hands of this node.
	 *
	 * @param lease the proof of that, with the fencing token in it
	 * @param fresh whether this is the first time that anyone holds it
	 */
	record Claim(StoredJob job, String lease, Counts counts, boolean fresh) {

		/** Returns whether it has lost enough leases to be what kills its workers. */
		public boolean suspect() {
			return this.counts.recoveries() >= 2;
		}

	}

	/**
	 * Which jobs a node asks for.
	 *
	 * @param suspect whether one of them may be a {@linkplain Claim#suspect() suspect}
	 * @param probes whether they are to probe a breaker
	 */
	record Demand(int jobs, boolean suspect, boolean probes) {

		public static final Demand NONE = new Demand(0, false, false);

	}

	/**
	 * The answer to an exchange.
	 *
	 * @param accepted for each settlement, whether its lease was still held
	 * @param ready how many more jobs could be claimed
	 * @param suspects how many suspects could be claimed
	 * @param nextLook when to ask again without having been told of work
	 * @param buried the ids of jobs that have now lost too many leases
	 */
	record Round(BitSet accepted, List<Claim> claims, long ready, long suspects, Duration nextLook,
			List<String> buried) {
	}

	/**
	 * One step of a job.
	 *
	 * @param result empty if the step has not been done
	 * @param total how many steps the job has stored
	 */
	record Step(byte[] result, long total) {
	}

	/**
	 * A dead letter.
	 */
	record Grave(StoredJob job, Instant diedAt, String cause, List<JobError> errors) {
	}

	/**
	 * The dead letters at one moment.
	 *
	 * @param newest a mark that tells them from those that die later
	 */
	record Census(long count, long newest) {
	}

}
