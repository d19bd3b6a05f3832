package io.github.agentresilience.actuate;

import java.time.Duration;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

import io.github.agentresilience.queue.JobQueue;
import io.github.agentresilience.queue.JobQueues;
import io.github.agentresilience.queue.QueueStats;
import org.jspecify.annotations.Nullable;

import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;

/**
 * The depth of each queue that this application declares or uses. It is down only while
 * Redis does not answer for a {@code critical} queue, and it answers within a second
 * whatever Redis does.
 */
public final class JobQueuesHealthIndicator implements HealthIndicator {

	private static final Duration PATIENCE = Duration.ofMillis(800);

	private final JobQueues queues;

	private @Nullable Survey survey;

	public JobQueuesHealthIndicator(JobQueues queues) {
		this.queues = queues;
	}

	@Override
	public Health health() {
		List<JobQueue> local = this.queues.local();
		Health.Builder health = Health.up();
		if (local.isEmpty()) {
			return health.build();
		}
		Survey survey = survey(local);
		survey.done.copy().completeOnTimeout(false, PATIENCE.toMillis(), TimeUnit.MILLISECONDS).join();
		for (JobQueue queue : local) {
			Map<String, Object> details = survey.details.getOrDefault(queue.name(),
					unreachable(TimeoutException.class));
			health.withDetail(queue.name(), details);
			if (queue.config().critical() && details.containsKey("error")) {
				health.down();
			}
		}
		return health.build();
	}

	/** Callers share a survey that is under way, so a slow Redis piles up no threads. */
	private synchronized Survey survey(List<JobQueue> local) {
		if (this.survey == null || this.survey.done.isDone()) {
			this.survey = new Survey(local);
		}
		return this.survey;
	}

	private static Map<String, Object> describe(QueueStats stats) {
		Map<String, Object> details = new LinkedHashMap<>();
		details.put("redis", "reachable");
		details.put("ready", stats.ready());
		details.put("scheduled", stats.scheduled());
		details.put("running", stats.running());
		details.put("dead", stats.dead());
		details.put("paused", stats.paused());
		details.put("oldestAge", stats.oldestAge().toString());
		return details;
	}

	private static Map<String, Object> unreachable(Class<?> error) {
		return Map.of("redis", "unreachable", "error", error.getName());
	}

	private static final class Survey {

		private final Map<String, Map<String, Object>> details = new ConcurrentHashMap<>();

		private final CompletableFuture<Boolean> done;

		Survey(List<JobQueue> queues) {
			this.done = CompletableFuture.supplyAsync(() -> ask(queues), (task) -> {
				Thread thread = new Thread(task, "agent-resilience-queue-health");
				thread.setDaemon(true);
				thread.start();
			});
		}

		/** Critical queues go first, in case there are more than the time allows. */
		private boolean ask(List<JobQueue> queues) {
			long start = System.nanoTime();
			queues.stream()
				.sorted(Comparator.comparing((queue) -> !queue.config().critical()))
				.takeWhile((queue) -> System.nanoTime() - start < PATIENCE.toNanos())
				.forEachOrdered((queue) -> this.details.put(queue.name(), ask(queue)));
			return true;
		}

		private static Map<String, Object> ask(JobQueue queue) {
			try {
				return describe(queue.stats());
			}
			catch (RuntimeException ex) {
				return unreachable(ex.getClass());
			}
		}

	}

}
