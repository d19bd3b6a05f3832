package io.github.agentresilience.queue;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

import io.github.agentresilience.breaker.CircuitBreaker;
import io.github.agentresilience.failure.FailureClassifier;
import io.github.agentresilience.failure.Verdict;
import org.junit.jupiter.api.Test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

class DependencyOutageTests extends QueueFixture {

	private final AtomicBoolean down = new AtomicBoolean();

	private final AtomicInteger failedCalls = new AtomicInteger();

	private TestNode worker(int threshold, String... settings) {
		TestNode node = node(Stream
			.concat(Stream.of("breaker=llm", "backoff=10ms", "/agent-resilience.breakers.llm.recovery-timeout=100ms",
					"/agent-resilience.breakers.llm.failure-threshold=" + threshold), Stream.of(settings))
			.toArray(String[]::new));
		return node.start((delivery) -> node.breaker("llm").call(() -> {
			if (this.down.get() || delivery.id().startsWith("bad")) {
				this.failedCalls.incrementAndGet();
				throw new IOException("503");
			}
			return null;
		}));
	}

	@Test
	void aThousandJobsWaitOutTwentyRecoveryPeriodsAndABadJobStillDies() {
		this.down.set(true);
		List<TestNode> nodes = List.of(worker(3), worker(3));
		JobQueue queue = nodes.get(0).queue();
		queue.enqueueAll(jobs(1000));
		await().until(() -> nodes.stream().allMatch((node) -> node.breaker("llm").status().trips() > 20));
		assertThat(queue.stats().dead()).isZero();
		long trips = nodes.stream().mapToLong((node) -> node.breaker("llm").status().trips()).sum();
		assertThat(this.failedCalls.get()).as("one probe a period").isLessThan((int) trips + 20);
		this.down.set(false);
		awaitDepths(queue, 0, 0, 0, 0);
		queue.enqueue(job("bad"));
		awaitDepths(queue, 0, 0, 0, 1);
		assertThat(nodes.stream().mapToLong((node) -> node.count(JobOutcome.COMPLETED)).sum()).isEqualTo(1000);
	}

	@Test
	void jobsThatFailTogetherOutliveTheirAttemptsUntilTheBreakerHasJudged() {
		this.down.set(true);
		TestNode node = worker(20, "max-attempts=2", "multiplier=1");
		node.queue().enqueueAll(jobs(3));
		await().until(() -> node.breaker("llm").status().trips() > 0);
		this.down.set(false);
		awaitDepths(node.queue(), 0, 0, 0, 0);
		await().until(() -> node.count(JobOutcome.COMPLETED) == 3);
	}

	@Test
	void thatReprieveEndsAtMaxDeferrals() {
		TestNode node = worker(1000, "max-attempts=2", "max-deferrals=3", "multiplier=1");
		node.queue().enqueueAll(List.of(job("bad-1"), job("bad-2")));
		awaitDepths(node.queue(), 0, 0, 0, 2);
	}

	@Test
	void badJobsAtTheFrontCannotKeepTheBreakerOpen() {
		TestNode node = worker(1, "concurrency=1");
		node.breaker("llm").forceOpen("outage", Duration.ofMillis(300));
		node.queue()
			.enqueueAll(List.of(job("bad-1").withPriority(Priority.HIGH), job("bad-2").withPriority(Priority.HIGH),
					job("good")));
		await().until(() -> node.count(JobOutcome.COMPLETED) == 1);
	}

	@Test
	void nothingIsClaimedWhileTheBreakerIsOpenAndARejectedJobKeepsItsPlace() {
		TestNode node = node("breaker=llm", "max-attempts=1").start();
		JobQueue queue = node.queue();
		queue.enqueueAll(jobs(2));
		Delivery first = next(queue);
		node.breaker("llm").forceOpen("maintenance");
		first.fail(catchThrowable(node.breaker("llm")::acquire));
		assertThat(queue.dequeue(Duration.ofMillis(100))).isEmpty();
		assertThat(depths(queue)).containsExactly(2, 0, 0, 0);
		node.breaker("llm").reset();
		assertThat(drain(queue)).containsExactly("job-0", "job-1");
	}

	@Test
	void aHalfOpenBreakerGetsOneJobAndAFailureThatItNeverSawSpendsTheAttempt() {
		TestNode node = node("breaker=llm", "max-attempts=1", "/agent-resilience.breakers.llm.failure-threshold=1",
				"/agent-resilience.breakers.llm.recovery-timeout=50ms")
			.start();
		node.breaker("llm").acquire().failure(new IOException());
		node.queue().enqueueAll(jobs(3));
		Delivery probe = next(node.queue());
		assertThat(node.queue().dequeue(Duration.ofMillis(100))).isEmpty();
		probe.fail(new NullPointerException());
		assertThat(depths(node.queue())).containsExactly(2, 0, 0, 1);
	}

	@Test
	void anyBreakersRejectionDefersAJobHoweverOften() {
		TestNode node = node("max-attempts=1", "max-deferrals=0",
				"/agent-resilience.breakers.other.recovery-timeout=20ms");
		node.start((delivery) -> node.breaker("other").call(() -> null));
		node.breaker("other").forceOpen("maintenance");
		node.queue().enqueue(job("a"));
		await().until(() -> node.count(JobOutcome.DEFERRED) > 3);
		node.breaker("other").reset();
		awaitDepths(node.queue(), 0, 0, 0, 0);
	}

	@Test
	void aRetryAfterDefersWithPriorityAndAttemptsIntactUpToMaxDeferrals() {
		JobQueue queue = node("max-attempts=1", "max-deferrals=2")
			.with(FailureClassifier.class, (failure) -> Verdict.waitFor(Duration.parse(failure.getMessage())))
			.start()
			.queue();
		queue.enqueueAll(List.of(job("long"), job("short")));
		next(queue).fail("PT1H");
		next(queue).fail("PT0.001S");
		queue.enqueue(job("low").withPriority(Priority.LOW));
		awaitDepths(queue, 2, 1, 0, 0);
		Delivery again = next(queue);
		assertThat(again).extracting(Delivery::id, Delivery::attempt).containsExactly("short", 1);
		queue.cancel("low");
		again.fail("PT0.001S");
		next(queue).fail("PT0.001S");
		assertThat(depths(queue)).containsExactly(0, 1, 0, 1);
	}

	@Test
	void aRejectionIsNotBlamedForTheFailureThatOpenedTheBreaker() {
		TestNode node = node("/agent-resilience.breakers.llm.failure-threshold=1",
				"/agent-resilience.breakers.llm.record-on=java.lang.RuntimeException")
			.start();
		node.breaker("llm").acquire().failure(new PermanentJobFailure("another job's"));
		node.queue().enqueue(job("innocent"));
		next(node.queue()).fail(catchThrowable(node.breaker("llm")::acquire));
		assertThat(node.outcomes()).containsExactly(JobOutcome.DEFERRED);
	}

	@Test
	void aJobsOwnTroubleSaysNothingAboutTheDependency() {
		CircuitBreaker breaker = node().start().breaker("llm");
		breaker.acquire().failure(new PermanentJobFailure("no such customer"));
		breaker.acquire().failure(new LeaseLostException("a job"));
		assertThat(breaker.status().failures()).isZero();
	}

}
