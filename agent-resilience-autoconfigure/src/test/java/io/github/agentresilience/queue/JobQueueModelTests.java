package io.github.agentresilience.queue;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

/**
 * Does random things to a queue and to three lists, and compares them after each.
 */
class JobQueueModelTests extends QueueFixture {

	private static final int MAX_ATTEMPTS = 2;

	private final Map<Priority, Deque<String>> ready = new EnumMap<>(Priority.class);

	private final Map<String, Priority> given = new HashMap<>();

	private final Map<String, Integer> attempts = new HashMap<>();

	private final Set<String> scheduled = new HashSet<>();

	private final Map<String, Delivery> running = new HashMap<>();

	private final List<String> dead = new ArrayList<>();

	private boolean paused;

	@ParameterizedTest
	@ValueSource(longs = { 1, 2, 3 })
	void behavesAsTheModel(long seed) {
		Stream.of(Priority.values()).forEach((priority) -> this.ready.put(priority, new ArrayDeque<>()));
		JobQueue queue = queue("backoff=0s", "max-attempts=" + MAX_ATTEMPTS);
		Random random = new Random(seed);
		for (int step = 0; step < 1500; step++) {
			act(queue, random, "id-" + random.nextInt(12));
			int waiting = this.ready.values().stream().mapToInt(Deque::size).sum();
			assertThat(depths(queue)).as("step %d", step)
				.containsExactly(waiting, this.scheduled.size(), this.running.size(), this.dead.size());
		}
		queue.resume();
		this.running.values().forEach(Delivery::complete);
		this.scheduled.forEach(queue::cancel);
		assertThat(queue.deadLetters().purge()).isEqualTo(this.dead.size());
		assertThat(drain(queue)).isEqualTo(this.ready.values().stream().flatMap(Deque::stream).toList());
		assertThat(jobKeys()).isEmpty();
	}

	private void act(JobQueue queue, Random random, String id) {
		switch (random.nextInt(14)) {
			case 0, 1, 2 -> enqueue(queue, id, Priority.values()[random.nextInt(3)], random.nextInt(8) == 0);
			case 3, 4 -> dequeue(queue);
			case 5 -> Optional.ofNullable(this.running.remove(id)).ifPresent((delivery) -> {
				delivery.complete();
				this.given.remove(id);
			});
			case 6, 7, 8, 9 -> Optional.ofNullable(this.running.remove(id)).ifPresent(this::fail);
			case 10 -> {
				boolean waiting = this.scheduled.remove(id)
						|| this.ready.values().stream().anyMatch((line) -> line.remove(id));
				assertThat(queue.cancel(id)).isEqualTo(waiting);
				this.given.keySet().removeIf((known) -> waiting && known.equals(id));
			}
			case 11 -> revive(queue.deadLetters(), id, random.nextBoolean());
			case 12 -> assertThat(queue.deadLetters().list(20)).extracting(DeadLetter::id).isEqualTo(this.dead);
			default -> {
				this.paused = random.nextInt(5) == 0;
				(this.paused ? (Runnable) queue::pause : (Runnable) queue::resume).run();
			}
		}
	}

	private void enqueue(JobQueue queue, String id, Priority priority, boolean later) {
		Supplier<EnqueueResult> call = () -> queue.schedule(job(id).withPriority(priority),
				Duration.ofHours(later ? 1 : 0));
		if (this.dead.contains(id)) {
			assertThatExceptionOfType(DuplicateJobException.class).isThrownBy(call::get);
			return;
		}
		boolean created = this.given.putIfAbsent(id, priority) == null;
		assertThat(call.get().created()).isEqualTo(created);
		if (created) {
			this.attempts.put(id, 0);
			(later ? this.scheduled : this.ready.get(priority)).add(id);
		}
	}

	private void dequeue(JobQueue queue) {
		Optional<String> expected = this.ready.values()
			.stream()
			.filter((line) -> !this.paused && !line.isEmpty())
			.findFirst()
			.map(Deque::poll);
		Optional<Delivery> actual = queue.dequeue();
		assertThat(actual.map(Delivery::id)).isEqualTo(expected);
		actual.ifPresent((delivery) -> {
			assertThat(delivery.attempt()).isEqualTo(this.attempts.get(delivery.id()) + 1);
			delivery.step("step", Integer.class, () -> 1);
			this.running.put(delivery.id(), delivery);
		});
	}

	private void fail(Delivery delivery) {
		delivery.fail("failed");
		if (this.attempts.merge(delivery.id(), 1, Integer::sum) < MAX_ATTEMPTS) {
			this.ready.get(Priority.LOW).add(delivery.id());
		}
		else {
			this.dead.add(0, delivery.id());
		}
	}

	private void revive(DeadLetters letters, String id, boolean replay) {
		boolean found = this.dead.remove(id);
		assertThat(replay ? letters.replay(id) : letters.delete(id)).isEqualTo(found);
		if (found && replay) {
			this.attempts.put(id, 0);
			this.ready.get(this.given.get(id)).add(id);
		}
		else if (found) {
			this.given.remove(id);
		}
	}

}
