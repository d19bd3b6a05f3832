package io.github.agentresilience.breaker;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * Real time.
 */
final class SystemTimeSource implements TimeSource {

	static final SystemTimeSource INSTANCE = new SystemTimeSource();

	private static final int MAX_THREADS = 256;

	/**
	 * A retried method may block before it returns its future, so not the common pool.
	 * When all threads are busy, an attempt waits a little longer.
	 */
	private final Executor afterWait = new ThreadPoolExecutor(0, MAX_THREADS, 1, TimeUnit.MINUTES,
			new SynchronousQueue<>(), (task) -> {
				Thread thread = new Thread(null, task, "agent-resilience-retry", 0, false);
				thread.setDaemon(true);
				return thread;
			}, (task, pool) -> CompletableFuture.delayedExecutor(50, TimeUnit.MILLISECONDS, pool).execute(task));

	private SystemTimeSource() {
	}

	@Override
	public Instant instant() {
		return Instant.now();
	}

	@Override
	public long nanoTime() {
		return System.nanoTime();
	}

	@Override
	public void sleep(Duration duration) throws InterruptedException {
		// Rounded up, so that a wait for a breaker never ends before the breaker's does.
		Thread.sleep(duration.plusNanos(999_999).toMillis());
	}

	@Override
	public CompletableFuture<Void> after(Duration duration) {
		ClassLoader classLoader = Thread.currentThread().getContextClassLoader();
		return CompletableFuture.runAsync(() -> Thread.currentThread().setContextClassLoader(classLoader),
				CompletableFuture.delayedExecutor(duration.toNanos(), TimeUnit.NANOSECONDS, this.afterWait));
	}

}
