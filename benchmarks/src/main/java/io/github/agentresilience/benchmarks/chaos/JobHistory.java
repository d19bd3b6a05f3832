package io.github.agentresilience.benchmarks.chaos;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * All that the journal says about one job, and what follows from it.
 */
final class JobHistory {

	private final List<Entry> entries = new ArrayList<>();

	void add(Entry entry) {
		this.entries.add(entry);
	}

	boolean has(Entry.Kind kind) {
		return count(kind) > 0;
	}

	long count(Entry.Kind kind) {
		return all(kind).count();
	}

	/** Returns whether the job's work was seen from outside, by both its recipients. */
	boolean isDone() {
		return has(Entry.Kind.ANSWERED) && has(Entry.Kind.RECEIVED);
	}

	boolean isLost() {
		return has(Entry.Kind.ACCEPTED) && !isDone() && !has(Entry.Kind.STORED);
	}

	boolean isLeftBehind() {
		return has(Entry.Kind.STORED) && !has(Entry.Kind.DEAD);
	}

	boolean hasLostEvent() {
		return !numbers(Entry.Kind.RECEIVED).containsAll(numbers(Entry.Kind.PUBLISHED));
	}

	boolean hasRepeatedEvent() {
		return count(Entry.Kind.RECEIVED) > numbers(Entry.Kind.RECEIVED).size();
	}

	boolean hasChangedStep() {
		return numbers(Entry.Kind.STEP).size() > 1;
	}

	/**
	 * A run that held the lease after another had begun has replaced that one. So of the
	 * runs that held it, only the last to begin may complete the job, and only once.
	 */
	boolean hasStaleCompletion() {
		Set<Long> holders = numbers(Entry.Kind.HELD);
		Optional<String> lastHolder = all(Entry.Kind.BEGAN).filter((run) -> holders.contains(run.number()))
			.reduce((earlier, later) -> later)
			.map(Entry::source);
		return count(Entry.Kind.COMPLETED) > 1 || all(Entry.Kind.COMPLETED)
			.anyMatch((completion) -> !lastHolder.equals(Optional.of(completion.source())));
	}

	private Set<Long> numbers(Entry.Kind kind) {
		return all(kind).map(Entry::number).collect(Collectors.toSet());
	}

	private Stream<Entry> all(Entry.Kind kind) {
		return this.entries.stream().filter((entry) -> entry.kind() == kind);
	}

}
