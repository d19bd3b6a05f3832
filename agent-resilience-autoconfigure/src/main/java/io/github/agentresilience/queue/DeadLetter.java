package io.github.agentresilience.queue;

import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * A job that has been given up, and is kept until someone replays or deletes it.
 */
public final class DeadLetter {

	private final QueueStore.Grave grave;

	private final Json json;

	DeadLetter(QueueStore.Grave grave, Json json) {
		this.grave = grave;
		this.json = json;
	}

	public String id() {
		return this.grave.job().id();
	}

	/** Returns the priority that it was enqueued with, and gets again on a replay. */
	public Priority priority() {
		return this.grave.job().priority();
	}

	public Map<String, String> metadata() {
		return this.grave.job().metadata();
	}

	/** Returns the payload's bytes as they were stored. */
	public byte[] rawPayload() {
		return this.grave.job().payload().clone();
	}

	/**
	 * Reads the payload.
	 * @throws UnreadablePayloadException if it does not fit the type
	 */
	public <T> T payload(Class<T> type) {
		return this.json.readPayload(this.grave.job().payload(), type);
	}

	public Instant diedAt() {
		return this.grave.diedAt();
	}

	/** Returns the type of the last error, by which dead letters are grouped. */
	public String cause() {
		return this.grave.cause();
	}

	/** Returns the error of each attempt and each lost lease, oldest first. */
	public List<JobError> errors() {
		return this.grave.errors();
	}

	@Override
	public String toString() {
		return "DeadLetter[" + id() + ", " + cause() + "]";
	}

}
