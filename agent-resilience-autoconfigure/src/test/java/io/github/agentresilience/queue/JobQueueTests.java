package io.github.agentresilience.queue;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import org.junit.jupiter.api.Test;

import org.springframework.core.ParameterizedTypeReference;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

class JobQueueTests extends QueueFixture {

	@Test
	void deliversByPriorityThenFirstInFirstOutWhateverTheIds() {
		JobQueue queue = queue();
		queue.enqueue(job("low").withPriority(Priority.LOW));
		queue.enqueueAll(Stream.of("z", "10", "9", "a b/c", "é", " A ").map(QueueFixture::job).toList());
		queue.enqueue(job("high-2").withPriority(Priority.HIGH));
		queue.enqueue(job("high-1").withPriority(Priority.HIGH));
		assertThat(drain(queue)).containsExactly("high-2", "high-1", "z", "10", "9", "a b/c", "é", " A ", "low");
		assertThat(jobKeys()).isEmpty();
	}

	@Test
	void aRetryWaitsBehindFreshWork() {
		JobQueue queue = queue("backoff=0s");
		queue.enqueue(job("flaky").withPriority(Priority.HIGH));
		next(queue).fail("once");
		queue.enqueue(job("fresh"));
		assertThat(drain(queue)).containsExactly("fresh", "flaky");
		assertThat(jobKeys()).isEmpty();
	}

	@Test
	void aRetryWaitsForItsBackoff() {
		JobQueue queue = queue("backoff=5m");
		queue.enqueue(job("a"));
		next(queue).close();
		assertThat(queue.dequeue()).isEmpty();
		assertThat(depths(queue)).containsExactly(0, 1, 0, 0);
	}

	@Test
	void aScheduledJobComesWhenItIsDueAndNotBefore() {
		JobQueue queue = queue();
		queue.schedule(job("later"), Duration.ofHours(1));
		queue.schedule(job("much-later"), Instant.now().plus(Duration.ofDays(400)));
		Instant due = Instant.now().plusMillis(300);
		queue.schedule(job("soon"), due);
		assertThat(next(queue).id()).isEqualTo("soon");
		assertThat(Instant.now()).isAfterOrEqualTo(due);
		queue.schedule(job("past"), Instant.MIN);
		queue.schedule(job("negative"), Duration.ofSeconds(-1));
		assertThat(queue.stats().oldestAge()).isLessThan(Duration.ofMinutes(1));
		assertThat(drain(queue)).containsExactlyInAnyOrder("past", "negative");
		assertThatIllegalArgumentException().isThrownBy(() -> queue.schedule(job("never"), Instant.MAX));
	}

	@Test
	void aLiveIdIsANoOpWithTheSamePayloadAndRefusedWithAnother() {
		JobQueue queue = queue("max-attempts=1");
		assertThat(queue.enqueue(job("a"))).isEqualTo(new EnqueueResult("a", true));
		assertThat(queue.enqueue(job("a").withMetadata("k", "v"))).isEqualTo(new EnqueueResult("a", false));
		assertThatExceptionOfType(DuplicateJobException.class)
			.isThrownBy(() -> queue.enqueueAll(List.of(Job.of("other").withId("a"), job("b"))))
			.withMessageContaining("another payload")
			.satisfies((ex) -> assertThat(ex.ids()).containsExactly("a"));
		next(queue).fail("for good");
		assertThatExceptionOfType(DuplicateJobException.class).isThrownBy(() -> queue.enqueue(job("a")))
			.withMessageContaining("dead letter");
		assertThat(drain(queue)).containsExactly("b");
		assertThat(queue.enqueue(job("b")).created()).isTrue();
	}

	@Test
	void cancelsOnlyWhatWaits() {
		JobQueue queue = queue();
		queue.enqueueAll(List.of(job("running"), job("ready")));
		queue.schedule(job("scheduled"), Duration.ofHours(1));
		Delivery running = next(queue);
		assertThat(Stream.of("running", "ready", "scheduled", "ready", "unknown", "").map(queue::cancel))
			.containsExactly(false, true, true, false, false, false);
		running.complete();
		assertThat(jobKeys()).isEmpty();
	}

	@Test
	void aPauseHoldsOnEveryNode() {
		JobQueue queue = queue();
		JobQueue other = queue();
		queue.pause();
		queue.enqueue(job("a"));
		assertThat(other.dequeue(Duration.ofMillis(50))).isEmpty();
		assertThat(other.stats().paused()).isTrue();
		assertThat(other.stats().oldestAge()).isBetween(Duration.ofMillis(40), Duration.ofMinutes(1));
		queue.resume();
		assertThat(next(other).id()).isEqualTo("a");
	}

	@Test
	void payloadsComeBackExactly() {
		JobQueue queue = queue();
		Sample sample = new Sample(Long.MAX_VALUE, new BigDecimal("0.10000000000000000000001"), List.of(),
				"\0\n\"\\ 😀 \u2028", null);
		byte[] bytes = { 0, -1, '\n', 127 };
		queue.enqueue(Job.of(sample).withMetadata("line\n", "").withMetadata("ключ", "\t}"));
		queue.enqueue(Job.of(bytes));
		queue.enqueue(Job.of(List.of(sample)));
		Delivery first = next(queue);
		assertThat(first.payload(Sample.class)).isEqualTo(sample);
		assertThat(first.metadata()).isEqualTo(Map.of("line\n", "", "ключ", "\t}"));
		assertThat(next(queue).payload(byte[].class)).isEqualTo(bytes);
		assertThat(next(queue).payload(new ParameterizedTypeReference<List<Sample>>() {
		})).containsExactly(sample);
		assertThat(this.redis.command("HVALS", KEYS + "jobs")).doesNotContain("Sample");
	}

	@Test
	void aBadJobIsRefusedAtTheCallAndFailsNoOtherCaller() throws Exception {
		JobQueue queue = queue("max-payload-size=1KB");
		ExecutorService callers = Executors.newFixedThreadPool(16);
		List<Future<EnqueueResult>> results = callers.invokeAll(IntStream.range(0, 600)
			.mapToObj((i) -> Job.of(List.of("fine", "x".repeat(2000), new Unwritable()).get(i % 3)))
			.<Callable<EnqueueResult>>map((job) -> () -> queue.enqueue(job))
			.toList());
		callers.shutdown();
		for (int i = 0; i < results.size(); i += 3) {
			assertThat(results.get(i).get().created()).isTrue();
			assertThatThrownBy(results.get(i + 1)::get).hasMessageContaining("max-payload-size is 1024");
			assertThatThrownBy(results.get(i + 2)::get).hasMessageContaining("cannot be written as JSON");
		}
		assertThatIllegalArgumentException()
			.isThrownBy(() -> queue.enqueueAll(List.of(job("a"), Job.of(new Unwritable()))));
		assertThat(depths(queue)).containsExactly(200, 0, 0, 0);
	}

	@Test
	void theFirstEndingCounts() {
		JobQueue queue = queue();
		queue.enqueue(job("a"));
		try (Delivery delivery = next(queue)) {
			delivery.complete();
			delivery.fail("too late");
		}
		assertThat(jobKeys()).isEmpty();
	}

	@Test
	void anInterruptedCallerIsServedAndKeepsItsFlag() {
		JobQueue queue = queue();
		Thread.currentThread().interrupt();
		queue.enqueue(job("a"));
		assertThat(drain(queue)).containsExactly("a");
		assertThat(queue.dequeue(Duration.ofSeconds(30))).isEmpty();
		assertThat(Thread.interrupted()).isTrue();
	}

	@Test
	void listsTheQueuesOfOtherNodesAndCreatesNoneByLooking() {
		List<String> names = List.of("}a{", "a", "a:dead", "A b", "名前");
		JobQueues first = node().start().queues();
		names.forEach((name) -> first.get(name).enqueue(job(name)));
		JobQueues second = node().start().queues();
		assertThat(second.find("unknown")).isEmpty();
		assertThat(second.names()).containsExactlyInAnyOrderElementsOf(names);
		names.forEach((name) -> assertThat(drain(second.find(name).orElseThrow())).containsExactly(name));
		assertThat(second.local()).isEmpty();
	}

	@Test
	void tellsOfEachLocalQueueOnce() {
		JobQueues queues = node("concurrency=1").start().queues();
		List<String> told = new ArrayList<>();
		queues.onEach((queue) -> told.add(queue.name()));
		Stream.of("later", "q", "later").forEach(queues::get);
		assertThat(told).containsExactly("q", "later");
	}

	@Test
	void refusesWhatIsPastALimit() {
		JobQueues queues = node().start().queues();
		for (String id : List.of("", "a\nb", "\ud800", "x".repeat(JobLimits.MAX_ID_LENGTH + 1))) {
			assertThatIllegalArgumentException().isThrownBy(() -> job(id)).withMessageContaining("job id");
		}
		assertThatIllegalArgumentException()
			.isThrownBy(() -> job("a").withMetadata("k", "v".repeat(JobLimits.MAX_METADATA_LENGTH)));
		assertThatIllegalArgumentException().isThrownBy(() -> job("a").withMaxAttempts(0));
		assertThatIllegalArgumentException().isThrownBy(() -> queues.get("x".repeat(201)));
		assertThatIllegalArgumentException()
			.isThrownBy(() -> queues.get("q").enqueueAll(Collections.nCopies(JobLimits.MAX_BATCH_SIZE + 1, job("a"))));
		IntStream.range(1, JobLimits.MAX_QUEUES).forEach((i) -> queues.get("q" + i));
		assertThatIllegalStateException().isThrownBy(() -> queues.get("one more"))
			.withMessageContaining("at most 10000 queues");
	}

	record Sample(long big, BigDecimal exact, List<String> empty, String text, String absent) {
	}

	static class Unwritable {

		public String getValue() {
			throw new IllegalStateException("closed");
		}

	}

	@Test
	void aQueueThatTheListOfNamesHasNoRoomForWorksAndSaysSoOnce() {
		this.redis.command("EVAL", "for i = 1, ARGV[1] do redis.call('SADD', KEYS[1], i) end", "1",
				"agent-resilience:queues", Integer.toString(JobLimits.MAX_QUEUES));
		JobQueues queues = node().start().queues();
		Supplier<List<String>> log = recordLog();
		Stream.of("one", "other").forEach((name) -> queues.get(name).enqueue(job("a")));
		assertThat(log.get()).filteredOn((line) -> line.contains("10000 names"))
			.singleElement()
			.asString()
			.contains("'one'");
		assertThat(drain(queues.get("one"))).containsExactly("a");
	}

	@Test
	void largeJobsOfConcurrentCallersKeepEachCallersOrder() {
		JobQueue queue = queue();
		Job large = Job.of("x".repeat(20_000));
		List<String> callers = List.of("a", "b", "c", "d");
		Function<String, List<String>> ids = (caller) -> IntStream.range(0, 50).mapToObj((i) -> caller + i).toList();
		callers.stream()
			.map((caller) -> CompletableFuture.runAsync(
					() -> ids.apply(caller).forEach((id) -> queue.enqueue(large.withId(id))),
					(task) -> new Thread(task).start()))
			.toList()
			.forEach(CompletableFuture::join);
		List<String> delivered = drain(queue);
		assertThat(delivered).hasSize(200);
		callers.forEach((caller) -> assertThat(delivered).containsSubsequence(ids.apply(caller)));
	}

}
