package io.github.agentresilience.benchmarks.fleet;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;

import io.github.agentresilience.benchmarks.Dependency;
import io.github.agentresilience.benchmarks.Pause;
import io.github.agentresilience.queue.Job;
import io.github.agentresilience.queue.JobQueue;
import io.github.agentresilience.queue.QueueStats;

/**
 * The script: jobs arrive at a steady rate throughout, and the dependency answers 503 for
 * twenty recovery periods.
 * <p>
 * It runs a hundred times faster than what it stands for: two jobs a second, calls of
 * three seconds, and ten minutes of outage.
 */
final class Outage implements AutoCloseable {

	private static final Duration ARRIVAL_GAP = Duration.ofMillis(5);

	private static final Duration LATENCY = Duration.ofMillis(30);

	private static final Duration LEAD_IN = Duration.ofMillis(500);

	private static final Duration LENGTH = Node.RECOVERY_TIMEOUT.multipliedBy(20);

	private static final Duration LIMIT = Duration.ofSeconds(30);

	private final AtomicInteger wastedCalls = new AtomicInteger();

	private final Dependency dependency = new Dependency(LATENCY, (path) -> answer());

	private volatile boolean down;

	int dependencyPort() {
		return this.dependency.port();
	}

	private int answer() {
		if (!this.down) {
			return 200;
		}
		this.wastedCalls.incrementAndGet();
		return 503;
	}

	Cost play(List<Node> nodes, String queueName) {
		JobQueue queue = nodes.get(0).queue(queueName);
		ScheduledExecutorService arrivals = Executors.newSingleThreadScheduledExecutor();
		try {
			arrivals.scheduleAtFixedRate(() -> queue.enqueue(Job.of("x".repeat(200))), 0, ARRIVAL_GAP.toNanos(),
					TimeUnit.NANOSECONDS);
			Pause.of(LEAD_IN);
			this.down = true;
			Pause.of(LENGTH);
			this.down = false;
			return recover(nodes, queue);
		}
		finally {
			arrivals.shutdown();
		}
	}

	/** Plays an ideal operator, who replays the dead letters the moment that is safe. */
	private Cost recover(List<Node> nodes, JobQueue queue) {
		long start = System.nanoTime();
		await("The breakers did not close", () -> nodes.stream().allMatch(Node::isClosed));
		long deadLetters = queue.stats().dead();
		queue.deadLetters().replayAll();
		await("The backlog did not drain", () -> {
			QueueStats stats = queue.stats();
			return stats.ready() + stats.scheduled() + stats.dead() == 0;
		});
		return new Cost(this.wastedCalls.getAndSet(0), deadLetters, (System.nanoTime() - start) / 1e6);
	}

	static void await(String failure, BooleanSupplier condition) {
		if (!Pause.until(LIMIT, condition)) {
			throw new IllegalStateException(failure + " within " + LIMIT.toSeconds() + " s");
		}
	}

	@Override
	public void close() {
		this.dependency.close();
	}

	/**
	 * What one outage has cost.
	 *
	 * @param wastedCalls the calls that reached the dependency while it was down
	 * @param deadLetters the jobs that had spent their attempts by its end
	 * @param drainMillis the time from its end until no job was waiting or dead
	 */
	record Cost(long wastedCalls, long deadLetters, double drainMillis) {

	}

}
