package io.github.agentresilience.benchmarks.chaos;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import io.github.agentresilience.benchmarks.Report;
import io.github.agentresilience.benchmarks.chaos.Entry.Kind;

/**
 * Judges a run by its {@link Journal} alone. It uses no class and no counter of the
 * library.
 */
final class Checker {

	private static final long THREAD_SLACK = 4;

	private static final long HEAP_SLACK_KILOBYTES = 3 * 1024;

	private static final int QUARTERS = 4;

	private static final int EXAMPLES = 5;

	private final SortedMap<Long, JobHistory> jobs = new TreeMap<>();

	private final List<Long> threads = new ArrayList<>();

	private final List<Long> heap = new ArrayList<>();

	private final Set<Long> receivedRuns = new HashSet<>();

	private final Map<String, Long> newestRunBySource = new HashMap<>();

	private final Set<Long> overtaken = new TreeSet<>();

	Checker(Stream<Entry> entries) {
		entries.forEachOrdered(this::read);
	}

	private void read(Entry entry) {
		switch (entry.kind()) {
			case THREADS -> this.threads.add(entry.number());
			case HEAP -> this.heap.add(entry.number());
			default -> this.jobs.computeIfAbsent(entry.job(), (job) -> new JobHistory()).add(entry);
		}
		// Only an event's first arrival has a place in the order.
		if (entry.kind() == Kind.RECEIVED && this.receivedRuns.add(entry.number())
				&& this.newestRunBySource.merge(entry.source(), entry.number(), Math::max) > entry.number()) {
			this.overtaken.add(entry.job());
		}
	}

	boolean hasAllEvents() {
		return this.jobs.values().stream().noneMatch(JobHistory::hasLostEvent);
	}

	List<Finding> findings() {
		List<Long> dead = jobsThat((job) -> job.has(Kind.DEAD));
		return List.of(count("Accepted", (job) -> job.has(Kind.ACCEPTED)),
				count("Completed", (job) -> job.has(Kind.ACCEPTED) && job.isDone()),
				count("Dead", (job) -> job.has(Kind.ACCEPTED) && job.has(Kind.DEAD)),
				none("Healthy jobs dead", dead.stream().filter((job) -> !Provider.alwaysRefuses(job)).toList()),
				none("Jobs lost", jobsThat(JobHistory::isLost)),
				none("Jobs left behind in Redis", jobsThat(JobHistory::isLeftBehind)),
				none("Events lost", jobsThat(JobHistory::hasLostEvent)), none("Events out of order", this.overtaken),
				none("Stale completions accepted", jobsThat(JobHistory::hasStaleCompletion)),
				none("Stored steps changed", jobsThat(JobHistory::hasChangedStep)),
				count("Stale runs refused", (job) -> job.has(Kind.REFUSED)),
				count("Jobs duplicated", (job) -> job.count(Kind.ANSWERED) > 1),
				count("Events duplicated", JobHistory::hasRepeatedEvent),
				flat("Threads, by quarter", this.threads, THREAD_SLACK),
				flat("Heap in KB, by quarter", this.heap, HEAP_SLACK_KILOBYTES));
	}

	private List<Long> jobsThat(Predicate<JobHistory> test) {
		return this.jobs.entrySet().stream().filter((job) -> test.test(job.getValue())).map(Map.Entry::getKey).toList();
	}

	private Finding count(String name, Predicate<JobHistory> test) {
		return new Finding(name, Integer.toString(jobsThat(test).size()), false);
	}

	private static Finding none(String name, Collection<Long> jobs) {
		String examples = jobs.isEmpty() ? "" : ", such as " + jobs.stream().limit(EXAMPLES).toList();
		return new Finding(name, jobs.size() + examples, !jobs.isEmpty());
	}

	/** Compares the last quarter's median with the second's. The first is warm-up. */
	private static Finding flat(String name, List<Long> samples, long slack) {
		if (samples.size() < QUARTERS) {
			return new Finding(name, "too few samples", true);
		}
		List<Long> medians = IntStream.range(0, QUARTERS)
			.mapToObj((i) -> samples.subList(i * samples.size() / QUARTERS, (i + 1) * samples.size() / QUARTERS))
			.map((quarter) -> Math.round(Report.median(quarter.stream().mapToDouble(Long::doubleValue).toArray())))
			.toList();
		return new Finding(name, medians.toString(), medians.get(QUARTERS - 1) > medians.get(1) + slack);
	}

}
