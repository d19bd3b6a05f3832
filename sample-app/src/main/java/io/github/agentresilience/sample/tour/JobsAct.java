package io.github.agentresilience.sample.tour;

import java.time.Duration;
import java.util.Set;

import io.github.agentresilience.queue.DeadLetter;
import io.github.agentresilience.queue.JobQueue;
import io.github.agentresilience.queue.Priority;
import io.github.agentresilience.sample.Report;
import io.github.agentresilience.sample.Report.Trouble;
import io.github.agentresilience.sample.ReportWriter;

import org.springframework.core.annotation.Order;
import org.springframework.stereotype.Component;

/**
 * Four jobs: one succeeds, one recovers, one is scheduled, and one dies and is replayed.
 */
@Component
@Order(2)
record JobsAct(Reports reports, ReportWriter writer) implements Act {

	private static final Set<String> IDS = Set.of("easy", "flaky", "later", "doomed");

	@Override
	public void play() throws InterruptedException {
		Narrator.heading("Four jobs");
		this.reports.queues().addListener((event) -> {
			if (IDS.contains(event.id())) {
				Narrator.say("Job '{}': {}{}", event.id(), event.outcome(),
						(event.failure() != null) ? " (" + event.failure().getMessage() + ")" : "");
			}
		});
		JobQueue queue = this.reports.queue();
		queue.enqueue(Report.about("the weather", Trouble.NONE).withId("easy").withPriority(Priority.HIGH));
		queue.enqueue(Report.about("printers", Trouble.FAILS_ONCE).withId("flaky"));
		queue.enqueue(Report.about("footers", Trouble.MEETS_A_BUG).withId("doomed"));
		queue.schedule(Report.about("patience", Trouble.NONE).withId("later"), Duration.ofSeconds(2));
		Narrator.say("Job 'later' is scheduled for two seconds from now.");
		this.reports.awaitEmpty();
		for (DeadLetter letter : queue.deadLetters().list(10)) {
			Narrator.say("Dead letter '{}' kept its payload and {} errors. The bug is fixed, and it is replayed.",
					letter.id(), letter.errors().size());
			this.writer.fixBug();
			queue.deadLetters().replay(letter.id());
		}
		this.reports.awaitEmpty();
	}

}
