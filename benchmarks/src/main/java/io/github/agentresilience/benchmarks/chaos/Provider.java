package io.github.agentresilience.benchmarks.chaos;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

import io.github.agentresilience.benchmarks.Dependency;
import io.github.agentresilience.benchmarks.Pause;

/**
 * The dependency that the jobs call, at {@code /<worker>/<job>}.
 */
final class Provider implements AutoCloseable {

	private static final int OK = 200;

	private static final int BAD_REQUEST = 400;

	private static final Duration LATENCY = Duration.ofMillis(20);

	private final Map<String, CompletableFuture<Boolean>> awaitedCallers = new ConcurrentHashMap<>();

	private final Journal journal;

	private final Dependency server;

	private volatile int status = OK;

	Provider(Journal journal) {
		this.journal = journal;
		this.server = new Dependency(LATENCY, this::answer);
	}

	/** One job in a thousand is a bad request, and must end as a dead letter. */
	static boolean alwaysRefuses(long job) {
		return job % 1000 == 0;
	}

	int port() {
		return this.server.port();
	}

	private int answer(String path) {
		String[] segments = path.split("/", -1);
		CompletableFuture<Boolean> awaited = this.awaitedCallers.remove(segments[1]);
		if (awaited != null) {
			awaited.complete(true);
		}
		long job = Long.parseLong(segments[2]);
		int answer = alwaysRefuses(job) ? BAD_REQUEST : this.status;
		if (answer == OK) {
			this.journal.write(new Entry(Entry.Kind.ANSWERED, job));
		}
		return answer;
	}

	/** Waits until the worker is in the middle of a job, but no longer than a second. */
	void awaitCall(String worker) {
		this.awaitedCallers.computeIfAbsent(worker, (name) -> new CompletableFuture<>())
			.completeOnTimeout(false, 1, TimeUnit.SECONDS)
			.join();
		this.awaitedCallers.remove(worker);
	}

	synchronized void storm(int status, Duration length) {
		this.status = status;
		Pause.of(length);
		this.status = OK;
	}

	@Override
	public void close() {
		this.server.close();
	}

}
