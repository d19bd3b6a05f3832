package io.github.agentresilience.queue;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;

import org.jspecify.annotations.Nullable;

/**
 * Shares out the work of one queue among its {@link Worker} threads.
 * <p>
 * There are as many slots as threads. A slot is free, waits for a trip to the store, is
 * on that trip, holds a claimed job, or runs it. A thread does whichever is needed: the
 * trip, a job, or watching for work. So every claimed job has a thread at once, while
 * quick jobs are all run by the few threads that are awake. Threads are woken one at a
 * time, each by the one before, and only when something is left for them.
 */
final class Crew {

	private final ReentrantLock lock = new ReentrantLock();

	private final Condition needed = this.lock.newCondition();

	private final Deque<Turn> unsent = new ArrayDeque<>();

	private final Deque<Run> claimed = new ArrayDeque<>();

	private final Exchange exchange;

	private int free;

	private int asleep;

	private boolean waking;

	private boolean travelling;

	private @Nullable Thread watcher;

	private volatile boolean stopping;

	Crew(Exchange exchange, int slots) {
		this.exchange = exchange;
		this.free = slots;
	}

	boolean isStopping() {
		return this.stopping;
	}

	/** Asks for no more jobs. */
	void stop() {
		locked(() -> {
			if (!this.stopping) {
				this.stopping = true;
				this.needed.signalAll();
				if (this.watcher != null) {
					this.watcher.interrupt();
				}
			}
		});
	}

	/** Gives back a slot, with its run if the ending of that is still to be sent. */
	void finished(@Nullable Run ended) {
		Turn turn = new Turn(ended, !this.stopping);
		locked(() -> this.unsent.add(turn));
	}

	/** Returns the next job for the calling thread, or null when the crew has stopped. */
	@Nullable Run next() {
		while (true) {
			List<Turn> trip = new ArrayList<>();
			this.lock.lock();
			try {
				while (!isTripDue() && this.claimed.isEmpty() && !isWatchDue()) {
					if (this.stopping) {
						return null;
					}
					this.asleep++;
					this.needed.awaitUninterruptibly();
					this.asleep--;
					this.waking = false;
				}
				if (isTripDue()) {
					this.travelling = true;
					while (!this.unsent.isEmpty() && trip.size() < QueueStore.MAX_EXCHANGE) {
						trip.add(this.unsent.remove());
					}
				}
				else if (!this.claimed.isEmpty()) {
					return this.claimed.remove();
				}
				else {
					this.watcher = Thread.currentThread();
				}
			}
			finally {
				wakeAnother();
				this.lock.unlock();
			}
			if (trip.isEmpty()) {
				watch();
			}
			else {
				travel(trip);
			}
		}
	}

	/** Half the slots travel while the other half run, which keeps both sides busy. */
	private boolean isTripDue() {
		return !this.travelling && !this.unsent.isEmpty() && this.unsent.size() >= this.claimed.size();
	}

	private boolean isWatchDue() {
		return this.watcher == null && this.free > 0 && !this.stopping;
	}

	private void wakeAnother() {
		if (!this.waking && this.asleep > 0 && (isTripDue() || !this.claimed.isEmpty() || isWatchDue())) {
			this.waking = true;
			this.needed.signal();
		}
	}

	private void watch() {
		try {
			this.exchange.awaitWork(Long.MAX_VALUE);
		}
		catch (InterruptedException ex) {
			// A stop, which is seen below. Any other interrupt costs one early look.
		}
		finally {
			locked(() -> {
				this.watcher = null;
				// A stop that came as the wait ended must not reach a listener.
				Thread.interrupted();
				for (int i = 0; i < QueueStore.MAX_EXCHANGE && this.free > 0 && !this.stopping; i++, this.free--) {
					this.unsent.add(new Turn(null, true));
				}
			});
		}
	}

	private void travel(List<Turn> trip) {
		try {
			this.exchange.submit(trip);
		}
		catch (JobQueueException ex) {
			// Endings are left to the lease keeper, and the doorbell paces the next try.
		}
		finally {
			boolean reporting = trip.stream().anyMatch((turn) -> turn.run != null);
			locked(() -> {
				this.travelling = false;
				for (Turn turn : trip) {
					if (turn.claimed != null) {
						this.claimed.add(turn.claimed);
					}
					else {
						this.free++;
					}
				}
				if (reporting) {
					// Listeners are about to have this thread.
					wakeAnother();
				}
			});
			trip.forEach(this.exchange::conclude);
		}
	}

	private void locked(Runnable action) {
		this.lock.lock();
		try {
			action.run();
		}
		finally {
			this.lock.unlock();
		}
	}

}
