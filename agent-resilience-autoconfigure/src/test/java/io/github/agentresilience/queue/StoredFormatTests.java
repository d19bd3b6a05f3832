package io.github.agentresilience.queue;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

import org.junit.jupiter.api.Test;
import tools.jackson.databind.json.JsonMapper;

import org.springframework.core.io.ClassPathResource;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

class StoredFormatTests extends QueueFixture {

	private void loadFormatOne() throws IOException {
		byte[] commands = new ClassPathResource("format-1.json", getClass()).getContentAsByteArray();
		Stream.of(JsonMapper.shared().readValue(commands, String[][].class)).forEach(this.redis::command);
	}

	@Test
	void opensFormatOne() throws IOException {
		loadFormatOne();
		JobQueue queue = queue("lease=100ms");
		assertThat(depths(queue)).containsExactly(3, 1, 1, 1);
		DeadLetter letter = queue.deadLetters().withCause("java.io.IOException").list(1).get(0);
		assertThat(letter.metadata()).isEqualTo(Map.of("tenant", "t"));
		assertThat(letter.diedAt()).isEqualTo("2025-01-01T00:00:09Z");
		assertThat(letter.errors())
			.containsExactly(new JobError(letter.diedAt(), 1, "java.io.IOException", "disk\nfull"));
		assertThat(queue.cancel("scheduled")).isTrue();
		assertThat(queue.deadLetters().replay("dead")).isTrue();
		List<String> seen = new CopyOnWriteArrayList<>();
		node("concurrency=1").start((delivery) -> seen.add(delivery.payload(String.class) + "#" + delivery.attempt()
				+ delivery.step("draft", String.class, () -> "")));
		awaitDepths(queue, 0, 0, 0, 0);
		assertThat(seen).containsExactlyInAnyOrder("d#1", "running#1 drafted", "suspect#1", "ready#1", "retry#2");
		assertThat(jobKeys()).isEmpty();
	}

	@Test
	void refusesANewerFormatAndLeavesItUntouched() throws IOException {
		loadFormatOne();
		this.redis.command("HSET", KEYS + "meta", "format", "2");
		String changes = this.redis.info("rdb_changes_since_last_save");
		JobQueue queue = queue();
		List<Runnable> calls = List.of(() -> queue.enqueue(job("a")), queue::dequeue, queue::pause, queue::stats,
				() -> queue.cancel("ready"), queue.deadLetters()::purge);
		calls.forEach((call) -> assertThatExceptionOfType(JobQueueException.class).isThrownBy(call::run)
			.withMessageContainingAll("format 2", "upgrade"));
		assertThat(this.redis.info("rdb_changes_since_last_save")).isEqualTo(changes);
	}

	@Test
	void noLiveStateHasATimeToLive() {
		JobQueue queue = queue("backoff=1m");
		queue.enqueueAll(jobs(4));
		next(queue).fail("retry");
		next(queue).fail(new PermanentJobFailure("dead"));
		next(queue).step("step", String.class, () -> "result");
		assertThat(jobKeys()).hasSize(12);
		assertThat(this.redis.command("KEYS", "*").lines())
			.allMatch((key) -> this.redis.command("TTL", key).equals("-1") != key.contains(":receipt:"));
	}

}
