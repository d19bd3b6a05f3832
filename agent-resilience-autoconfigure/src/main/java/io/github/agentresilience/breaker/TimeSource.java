package io.github.agentresilience.breaker;

import java.time.Duration;
import java.time.InstantSource;
import java.util.concurrent.CompletableFuture;

/**
 * All that breakers and retries know of time. Declare a {@link ManualTimeSource} bean to
 * test without waiting.
 */
public interface TimeSource extends InstantSource {

	/** Returns real time. */
	static TimeSource system() {
		return SystemTimeSource.INSTANCE;
	}

	/** Returns a reading that only moves forward, as {@link System#nanoTime()} does. */
	long nanoTime();

	/** Blocks the calling thread for that long. */
	void sleep(Duration duration) throws InterruptedException;

	/** Returns a future that completes after that long, on a thread that may block. */
	CompletableFuture<Void> after(Duration duration);

}
