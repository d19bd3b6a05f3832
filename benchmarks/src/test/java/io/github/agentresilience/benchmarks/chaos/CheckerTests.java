package io.github.agentresilience.benchmarks.chaos;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

import io.github.agentresilience.benchmarks.chaos.Entry.Kind;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import static org.assertj.core.api.Assertions.assertThat;

class CheckerTests {

	private final List<Entry> journal = new ArrayList<>();

	@BeforeEach
	void completeTwoJobs() {
		for (long job = 1; job <= 2; job++) {
			write(Kind.ACCEPTED, job, "", 0);
			run(job, "a", job, job);
			write(Kind.COMPLETED, job, "a", 0);
		}
		sample(Kind.THREADS, 20, 30, 31, 30);
		sample(Kind.HEAP, 10_000, 20_000, 20_500, 20_400);
	}

	@Test
	void passesACleanRun() {
		assertThat(failures()).isEmpty();
		assertThat(findings()).contains(new Finding("Accepted", "2", false), new Finding("Completed", "2", false));
	}

	@Test
	void failsWhenAnAcceptedJobNeverRuns() {
		write(Kind.ACCEPTED, 3, "", 0);
		assertThat(failures()).containsExactly("Jobs lost");
	}

	@Test
	void doesNotTakeAWorkersWordForACompletion() {
		this.journal.remove(new Entry(Kind.ANSWERED, 2));
		assertThat(failures()).containsExactly("Jobs lost");
	}

	@Test
	void failsWhenOneOfAJobsEventsNeverArrives() {
		write(Kind.PUBLISHED, 2, "b", 3);
		assertThat(failures()).containsExactly("Events lost");
	}

	@Test
	void failsWhenAThreadsEventsChangePlaces() {
		Collections.swap(this.journal, this.journal.indexOf(new Entry(Kind.RECEIVED, 1, "a", 1)),
				this.journal.indexOf(new Entry(Kind.RECEIVED, 2, "a", 2)));
		assertThat(failures()).containsExactly("Events out of order");
	}

	@Test
	void countsAnEventThatArrivesAgainWithoutFailing() {
		write(Kind.RECEIVED, 1, "a", 1);
		assertThat(failures()).isEmpty();
		assertThat(findings()).contains(new Finding("Events duplicated", "1", false));
	}

	@Test
	void failsWhenAReplacedRunCompletes() {
		run(3, "a", 3, 3);
		run(3, "b", 4, 3);
		write(Kind.COMPLETED, 3, "a", 0);
		assertThat(failures()).containsExactly("Stale completions accepted");
	}

	@Test
	void failsWhenAJobCompletesTwice() {
		write(Kind.COMPLETED, 2, "a", 0);
		assertThat(failures()).containsExactly("Stale completions accepted");
	}

	@Test
	void countsAJobThatItsNextHolderCompletesWithoutFailing() {
		run(3, "a", 3, 3);
		run(3, "b", 4, 3);
		write(Kind.COMPLETED, 3, "b", 0);
		assertThat(failures()).isEmpty();
		assertThat(findings()).contains(new Finding("Jobs duplicated", "1", false));
	}

	@Test
	void passesWhenAWorkerFrozenSinceItsClaimBeginsLate() {
		write(Kind.BEGAN, 2, "b", 3);
		assertThat(failures()).isEmpty();
	}

	@Test
	void failsWhenAStoredStepChanges() {
		run(3, "a", 3, 3);
		run(3, "b", 4, 4);
		assertThat(failures()).containsExactly("Stored steps changed");
	}

	@ParameterizedTest
	@CsvSource({ "999, true", "1000, false" })
	void allowsOnlyABadRequestToBeDead(long job, boolean fails) {
		Stream.of(Kind.ACCEPTED, Kind.STORED, Kind.DEAD).forEach((kind) -> write(kind, job, "", 0));
		assertThat(failures()).isEqualTo(fails ? List.of("Healthy jobs dead") : List.of());
	}

	@Test
	void failsWhenAJobStaysInRedis() {
		write(Kind.STORED, 2, "", 0);
		assertThat(failures()).containsExactly("Jobs left behind in Redis");
	}

	@Test
	void failsWhenThreadsOrHeapGrow() {
		sample(Kind.THREADS, 33, 35, 37, 39);
		sample(Kind.HEAP, 22_000, 23_000, 24_000, 25_000);
		assertThat(failures()).containsExactly("Threads, by quarter", "Heap in KB, by quarter");
	}

	private void run(long job, String worker, long run, long step) {
		write(Kind.BEGAN, job, worker, run);
		write(Kind.STEP, job, worker, step);
		write(Kind.HELD, job, worker, run);
		write(Kind.ANSWERED, job, "", 0);
		write(Kind.PUBLISHED, job, worker, run);
		write(Kind.RECEIVED, job, worker, run);
	}

	private void sample(Kind kind, long... values) {
		Arrays.stream(values).forEach((value) -> write(kind, 0, "a", value));
	}

	private void write(Kind kind, long job, String source, long number) {
		this.journal.add(new Entry(kind, job, source, number));
	}

	private List<Finding> findings() {
		return new Checker(this.journal.stream()).findings();
	}

	private List<String> failures() {
		return findings().stream().filter(Finding::failed).map(Finding::name).toList();
	}

}
