package io.github.agentresilience.breaker;

import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Time that a test moves by hand. A blocking wait skips ahead and returns at once; an
 * asynchronous one ends when {@link #advance} has passed it.
 */
public final class ManualTimeSource implements TimeSource {

	private final Collection<Wait> waiting = new ConcurrentLinkedQueue<>();

	private final AtomicLong nanos = new AtomicLong();

	private final Instant start;

	public ManualTimeSource() {
		this(Instant.now());
	}

	public ManualTimeSource(Instant start) {
		this.start = start;
	}

	/** Moves time forward, and runs on this thread whatever was waiting for that. */
	public void advance(Duration duration) {
		long now = this.nanos.addAndGet(duration.toNanos());
		for (Wait wait : List.copyOf(this.waiting)) {
			if (wait.end() <= now && this.waiting.remove(wait)) {
				wait.over().complete(null);
			}
		}
	}

	/** Returns how far time has moved, blocking waits included. */
	public Duration elapsed() {
		return Duration.ofNanos(nanoTime());
	}

	@Override
	public Instant instant() {
		return this.start.plus(elapsed());
	}

	@Override
	public long nanoTime() {
		return this.nanos.get();
	}

	@Override
	public void sleep(Duration duration) throws InterruptedException {
		if (Thread.interrupted()) {
			throw new InterruptedException();
		}
		advance(duration);
	}

	@Override
	public CompletableFuture<Void> after(Duration duration) {
		CompletableFuture<Void> wait = new CompletableFuture<>();
		this.waiting.add(new Wait(nanoTime() + duration.toNanos(), wait));
		advance(Duration.ZERO);
		return wait;
	}

	private record Wait(long end, CompletableFuture<Void> over) {
	}

}
