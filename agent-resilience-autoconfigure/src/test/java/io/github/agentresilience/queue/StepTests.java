package io.github.agentresilience.queue;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import org.springframework.core.ParameterizedTypeReference;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

class StepTests extends QueueFixture {

	@Test
	void stepsSurviveRetriesAndAReplayAndGoWhenTheJobGoes() {
		JobQueue queue = queue("max-attempts=2", "backoff=0s");
		AtomicInteger runs = new AtomicInteger();
		queue.enqueue(job("a"));
		for (int i = 0; i < 3; i++) {
			queue.deadLetters().replay("a");
			try (Delivery delivery = next(queue)) {
				assertThat(delivery.step("list", new ParameterizedTypeReference<List<Long>>() {
				}, () -> List.of((long) runs.incrementAndGet()))).containsExactly(1L);
				assertThat(delivery.step("nothing", Void.class, () -> {
					runs.incrementAndGet();
					return null;
				})).isNull();
			}
		}
		assertThat(runs).hasValue(2);
		assertThat(queue.cancel("a")).isTrue();
		assertThat(jobKeys()).isEmpty();
	}

	@Test
	void aFailedStepIsNotStoredAndItsExceptionPassesThrough() {
		JobQueue queue = queue();
		queue.enqueue(job("a"));
		Delivery delivery = next(queue);
		assertThatExceptionOfType(IOException.class).isThrownBy(() -> delivery.step("call", String.class, () -> {
			throw new IOException();
		}));
		assertThat(delivery.step("call", String.class, () -> "second")).isEqualTo("second");
		delivery.complete();
		assertThat(jobKeys()).isEmpty();
	}

	@ParameterizedTest
	@ValueSource(strings = { "complete", "fail", "step" })
	void aStaleHolderIsRefused(String action) {
		JobQueue queue = queue();
		queue.enqueue(job("a"));
		Delivery stale = next(queue);
		Delivery[] fresh = new Delivery[1];
		Runnable takeOver = () -> {
			// Ages the lease, as a frozen holder would let it.
			this.redis.command("ZUNIONSTORE", KEYS + "leases", "1", KEYS + "leases", "WEIGHTS", "0");
			fresh[0] = next(queue("lease=1s"));
		};
		assertThatExceptionOfType(LeaseLostException.class).isThrownBy(() -> {
			if (action.equals("step")) {
				stale.step("step", String.class, () -> {
					takeOver.run();
					return "stale";
				});
				return;
			}
			takeOver.run();
			(action.equals("fail") ? (Runnable) () -> stale.fail("stale") : (Runnable) stale::complete).run();
		});
		assertThat(fresh[0].step("step", String.class, () -> "fresh")).isEqualTo("fresh");
		assertThat(depths(queue)).containsExactly(0, 0, 1, 0);
	}

	@Test
	void refusesStepsPastTheLimits() {
		JobQueue queue = queue("max-payload-size=1KB");
		queue.enqueue(job("a"));
		Delivery delivery = next(queue);
		assertThatIllegalArgumentException()
			.isThrownBy(() -> delivery.step("big", String.class, () -> "x".repeat(2000)))
			.withMessageContainingAll("step 'big'", "max-payload-size");
		IntStream.range(0, JobLimits.MAX_STEPS).forEach((i) -> delivery.step("step " + i, Integer.class, () -> i));
		assertThatIllegalStateException().isThrownBy(() -> delivery.step("one more", Integer.class, () -> 0))
			.withMessageContaining("1000 steps");
		assertThat(delivery.step("step 7", Integer.class, () -> 0)).isEqualTo(7);
	}

}
