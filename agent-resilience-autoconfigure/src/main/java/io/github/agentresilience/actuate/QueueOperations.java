package io.github.agentresilience.actuate;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;

import io.github.agentresilience.queue.DeadLetters;
import io.github.agentresilience.queue.JobQueue;
import io.github.agentresilience.queue.JobQueues;
import io.github.agentresilience.queue.QueueStats;
import io.github.agentresilience.queue.Sweep;
import org.jspecify.annotations.Nullable;

/**
 * The endpoint's view of the fleet's queues, and its actions on them and their dead
 * letters.
 */
final class QueueOperations {

	private final Sweeps sweeps = new Sweeps();

	private final JobQueues queues;

	private final QueueSurvey survey;

	QueueOperations(JobQueues queues) {
		this.queues = queues;
		this.survey = new QueueSurvey(
				() -> queues.names().stream().map(queues::find).flatMap(Optional::stream).toList());
	}

	/** Adds {@code queues}, and {@code redisProblem} while they cannot be read. */
	void addTo(Fields overview, Values values) {
		QueueSurvey.Result result = this.survey.read();
		Map<String, JobQueue> local = new HashMap<>();
		this.queues.local().forEach((queue) -> local.put(queue.name(), queue));
		Set<String> names = new TreeSet<>(result.readings().keySet());
		names.addAll(local.keySet());
		overview.with("queues",
				names.stream().map((name) -> describe(name, local.get(name), result.of(name), values)).toList());
		overview.with("redisProblem", describe(result.outage(), values));
	}

	private Map<String, Object> describe(String name, @Nullable JobQueue local, QueueSurvey.Reading reading,
			Values values) {
		Fields fields = new Fields().with("name", name)
			.with("local", local != null)
			.with("breaker", (local != null) ? local.config().breaker() : null);
		QueueStats stats = reading.stats();
		if (stats != null) {
			fields.with("paused", stats.paused())
				.with("ready", stats.ready())
				.with("scheduled", stats.scheduled())
				.with("running", stats.running())
				.with("dead", stats.dead())
				.with("oldestAge", stats.oldestAge());
		}
		return fields.with("problem", describe(reading.refusal(), values))
			.with("sweep", this.sweeps.describe(name))
			.toMap();
	}

	private static @Nullable Map<String, Object> describe(@Nullable Exception problem, Values values) {
		return (problem == null) ? null
				: new Fields().with("type", problem.getClass().getName())
					.with("message", values.text(problem.getMessage()))
					.toMap();
	}

	Fields deadLetters(Parameters parameters, Values values) {
		return new DeadLetterPage(parameters, values).of(queue(parameters));
	}

	Fields setPaused(Parameters parameters, boolean paused) {
		JobQueue queue = queue(parameters.only("queue"));
		if (paused) {
			queue.pause();
		}
		else {
			queue.resume();
		}
		this.survey.expire();
		return new Fields().with("paused", paused);
	}

	Fields replay(Parameters parameters) {
		return takeOut(parameters, "replay", DeadLetters::replay, DeadLetters::startReplay);
	}

	Fields delete(Parameters parameters) {
		return takeOut(parameters, "delete", DeadLetters::delete, DeadLetters::startPurge);
	}

	private Fields takeOut(Parameters parameters, String action, BiPredicate<DeadLetters, String> one,
			BiFunction<DeadLetters, Double, Sweep> many) {
		parameters.only("queue", "id", "cause", "all", "rate").requireOneOrAll("id", "cause");
		double rate = parameters.rate("rate").orElse(Sweep.UNLIMITED);
		JobQueue queue = queue(parameters);
		String id = parameters.text("id");
		if (id != null) {
			if (!one.test(queue.deadLetters(), id)) {
				throw Refusal.notFound("dead letter", id);
			}
			this.survey.expire();
			return new Fields().with("count", 1);
		}
		String cause = parameters.text("cause");
		DeadLetters letters = (cause != null) ? queue.deadLetters().withCause(cause) : queue.deadLetters();
		if (cause != null && letters.count() == 0) {
			throw Refusal.notFound("dead letter with the cause", cause);
		}
		return this.sweeps.start(queue.name(), action, cause, () -> many.apply(letters, rate), this.survey::expire);
	}

	Fields cancel(Parameters parameters) {
		return this.sweeps.cancel(parameters.only("queue").required("queue"));
	}

	void close() {
		this.sweeps.cancelAll();
	}

	private JobQueue queue(Parameters parameters) {
		String name = parameters.required("queue");
		return this.queues.find(name).orElseThrow(() -> Refusal.notFound("queue", name));
	}

}
