package io.github.agentresilience.sample;

import java.time.Instant;
import java.util.Map;

import io.github.agentresilience.mqtt.ResilientMqttPublisher;

import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/**
 * Tells the world over MQTT what the agent does.
 */
@Component
public class Events {

	/** The topic of finished reports. */
	public static final String REPORTS = "agents/sample/reports";

	private final ResilientMqttPublisher publisher;

	private int published;

	Events(ResilientMqttPublisher publisher) {
		this.publisher = publisher;
	}

	/** Synchronized, so that the numbers are in the order of publishing. */
	synchronized void reportWritten(String jobId, String text) {
		this.publisher.publishCritical(REPORTS, new ReportWritten(this.published + 1, jobId, text));
		this.published++;
	}

	@Scheduled(fixedRate = 500)
	void heartbeat() {
		this.publisher.publishLatest("agents/sample/heartbeat", Map.of("at", Instant.now()));
	}

	public synchronized int published() {
		return this.published;
	}

	/**
	 * The event of a finished report.
	 *
	 * @param number its place among this agent's events, from 1
	 * @param jobId the job that wrote it
	 * @param text the report
	 */
	public record ReportWritten(int number, String jobId, String text) {
	}

}
