package io.github.agentresilience.breaker;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

/**
 * Real time.
 */
final class SystemTimeSource implements TimeSource {

	static final SystemTimeSource INSTANCE = new SystemTimeSource();

	/**
	 * A retried method may block before it returns its future, so not the common pool.
	 */
	private final Executor afterWait = Executors.newCachedThreadPool((task) -> {
		Thread thread = new Thread(null, task, "agent-resilience-retry", 0, false);
		thread.setDaemon(true);
		return thread;
	});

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
