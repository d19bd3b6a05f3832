package io.github.agentresilience.sample.tour;

import java.util.stream.IntStream;

import io.github.agentresilience.queue.JobQueue;
import io.github.agentresilience.queue.JobQueues;
import io.github.agentresilience.queue.QueueStats;
import io.github.agentresilience.sample.Report;

import org.springframework.stereotype.Component;

/**
 * The queue of reports, as the tour handles it.
 */
@Component
record Reports(JobQueues queues) {

	JobQueue queue() {
		return this.queues.get("reports");
	}

	void enqueue(int count) {
		queue().enqueueAll(
				IntStream.range(0, count).mapToObj((i) -> Report.about("chapter " + i, Report.Trouble.NONE)).toList());
	}

	long unfinished() {
		QueueStats stats = queue().stats();
		return stats.ready() + stats.scheduled() + stats.running();
	}

	void awaitEmpty() throws InterruptedException {
		Narrator.await("the queue to empty", () -> unfinished() == 0);
	}

}
