package io.github.agentresilience.mqtt;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

import org.jspecify.annotations.Nullable;

/**
 * Wakes the sender. Ringing costs one volatile read while it is already awake.
 */
final class Doorbell {

	private final AtomicInteger flushers = new AtomicInteger();

	private volatile @Nullable Thread sleeper;

	private volatile boolean rung;

	void ring() {
		if (!this.rung) {
			this.rung = true;
			LockSupport.unpark(this.sleeper);
		}
	}

	/** Waits for a ring, unless there was one since the last wait. May return early. */
	void await(long nanos) {
		this.sleeper = Thread.currentThread();
		if (!this.rung) {
			LockSupport.parkNanos(this, nanos);
			// Only stop() ends the sender. With the flag set, every wait would spin.
			Thread.interrupted();
		}
		this.rung = false;
	}

	/** Tells the sender that someone waits for the buffer to empty. */
	void beginFlush() {
		this.flushers.incrementAndGet();
		ring();
	}

	void endFlush() {
		this.flushers.decrementAndGet();
	}

	boolean isFlushing() {
		return this.flushers.get() > 0;
	}

}
