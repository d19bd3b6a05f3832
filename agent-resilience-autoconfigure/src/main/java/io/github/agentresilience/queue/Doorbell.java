package io.github.agentresilience.queue;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;

import org.jspecify.annotations.Nullable;

/**
 * Where threads wait for a reason to ask for a job. One watches and the rest queue behind
 * it, so an idle queue costs one poll a second however many threads it has.
 */
final class Doorbell {

	private static final long POLL = Duration.ofSeconds(1).toNanos();

	/**
	 * How often a breaker that holds back ready jobs is looked at. That is a local call.
	 */
	private static final long BREAKER_POLL = Duration.ofMillis(10).toNanos();

	private final ReentrantLock turnstile = new ReentrantLock();

	private final AtomicLong claimable = new AtomicLong();

	private final BooleanSupplier admitted;

	private volatile @Nullable Thread watcher;

	private volatile boolean rung = true;

	private volatile long nextLook = System.nanoTime();

	Doorbell(BooleanSupplier admitted) {
		this.admitted = admitted;
	}

	/** Lets one thread through, whose answer from the store then lets the others. */
	void ring() {
		this.rung = true;
		LockSupport.unpark(this.watcher);
	}

	/** Takes in what the store has just said. */
	void update(long claimable, Duration nextLook) {
		long look = System.nanoTime() + nextLook.toNanos();
		boolean sooner = look - this.nextLook < 0;
		this.nextLook = look;
		this.claimable.set(claimable);
		if (claimable > 0 || sooner) {
			LockSupport.unpark(this.watcher);
		}
	}

	/** Returns whether jobs are known to be ready, and the breaker lets one through. */
	boolean hasWork() {
		return this.claimable.get() > 0 && this.admitted.getAsBoolean();
	}

	/** Returns true when it is worth asking for a job, and false when the time is up. */
	boolean await(long nanos) throws InterruptedException {
		long start = System.nanoTime();
		if (!this.turnstile.tryLock(nanos, TimeUnit.NANOSECONDS)) {
			return false;
		}
		this.watcher = Thread.currentThread();
		try {
			while (!hasWork()) {
				long now = System.nanoTime();
				if (this.rung || now - this.nextLook >= 0) {
					this.rung = false;
					this.nextLook = now + POLL;
					return true;
				}
				long left = nanos - (now - start);
				if (left <= 0) {
					return false;
				}
				LockSupport.parkNanos(this, Math.min(Math.min(left, this.nextLook - now),
						(this.claimable.get() > 0) ? BREAKER_POLL : POLL));
				if (Thread.interrupted()) {
					throw new InterruptedException();
				}
			}
			this.claimable.decrementAndGet();
			return true;
		}
		finally {
			this.watcher = null;
			this.turnstile.unlock();
		}
	}

}
