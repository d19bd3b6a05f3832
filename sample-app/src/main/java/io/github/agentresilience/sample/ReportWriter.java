package io.github.agentresilience.sample;

import io.github.agentresilience.queue.Delivery;
import io.github.agentresilience.queue.JobHandler;

import org.springframework.stereotype.Component;

/**
 * Works off the "reports" queue.
 */
@Component
public class ReportWriter {

	private final LlmClient llm;

	private final Events events;

	private volatile boolean bugFixed;

	ReportWriter(LlmClient llm, Events events) {
		this.llm = llm;
		this.events = events;
	}

	@JobHandler("reports")
	void write(Report report, Delivery delivery) {
		// A later attempt gets the draft from Redis, and does not pay for it again.
		String draft = delivery.step("draft", String.class, () -> this.llm.complete("Draft: " + report.topic()));
		if (report.trouble() == Report.Trouble.FAILS_ONCE && delivery.attempt() == 1) {
			throw new IllegalStateException("The printer jammed");
		}
		if (report.trouble() == Report.Trouble.MEETS_A_BUG && !this.bugFixed) {
			throw new UnsupportedOperationException("The template has no footer");
		}
		this.events.reportWritten(delivery.id(), this.llm.complete("Polish: " + draft));
	}

	public void fixBug() {
		this.bugFixed = true;
	}

}
