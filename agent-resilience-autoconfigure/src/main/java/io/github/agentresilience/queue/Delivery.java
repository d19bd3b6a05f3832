package io.github.agentresilience.queue;

import java.lang.reflect.Type;
import java.util.Map;

import io.github.agentresilience.breaker.CheckedCall;
import org.jspecify.annotations.Nullable;

import org.springframework.core.ParameterizedTypeReference;

/**
 * One run of a job. Its lease is renewed until it is completed, failed or closed; the
 * first of those counts. A {@link JobHandler} need call none of them.
 */
public final class Delivery implements AutoCloseable {

	private final Run run;

	private final Exchange exchange;

	private final Steps steps;

	private final Json json;

	private volatile boolean finished;

	private volatile @Nullable UnreadablePayloadException unreadable;

	Delivery(Run run, Exchange exchange, Steps steps, Json json) {
		this.run = run;
		this.exchange = exchange;
		this.steps = steps;
		this.json = json;
	}

	public String id() {
		return this.run.claim().job().id();
	}

	/**
	 * Returns which attempt this is, from 1. Deferrals and lost leases do not raise it.
	 */
	public int attempt() {
		return this.run.claim().counts().attempts() + 1;
	}

	/** Returns the priority that the job was enqueued with. */
	public Priority priority() {
		return this.run.claim().job().priority();
	}

	public Map<String, String> metadata() {
		return this.run.claim().job().metadata();
	}

	/** Returns the payload's JSON as it was stored. */
	public byte[] rawPayload() {
		return this.run.claim().job().payload().clone();
	}

	/**
	 * Reads the payload.
	 * @throws UnreadablePayloadException if it does not fit the type
	 */
	public <T> T payload(Class<T> type) {
		return payloadAs(type);
	}

	/** Reads a payload of a generic type, such as a list. */
	public <T> T payload(ParameterizedTypeReference<T> type) {
		return payloadAs(type.getType());
	}

	@SuppressWarnings("TypeParameterUnusedInFormals") // Callers hold the type's token.
	<T> T payloadAs(Type type) {
		try {
			return this.json.readPayload(this.run.claim().job().payload(), type);
		}
		catch (UnreadablePayloadException ex) {
			this.unreadable = ex;
			throw ex;
		}
	}

	/**
	 * Does a part of the job once: its result is stored as JSON, and a later run gets it
	 * without doing the work again. While Redis is away this waits, until an interrupt or
	 * the job's timeout.
	 * @param name what tells this step from the job's others
	 * @throws LeaseLostException if the job has gone to another worker
	 */
	public <T extends @Nullable Object, E extends Throwable> T step(String name, Class<T> type, CheckedCall<T, E> work)
			throws E {
		return this.steps.run(this.run, name, type, work);
	}

	/** Does a {@linkplain #step(String, Class, CheckedCall) step} of a generic type. */
	public <T extends @Nullable Object, E extends Throwable> T step(String name, ParameterizedTypeReference<T> type,
			CheckedCall<T, E> work) throws E {
		return this.steps.run(this.run, name, type.getType(), work);
	}

	/**
	 * Removes the job for good.
	 * @throws LeaseLostException if the job has gone to another worker
	 * @throws QueueUnavailableException if Redis is away; it is told when it returns
	 */
	public void complete() {
		finish(this.run.completion());
	}

	/** Spends an attempt, and throws as {@link #complete()} does. */
	public void fail(String reason) {
		fail(new JobFailedException(reason));
	}

	/**
	 * Ends the run as if a handler had thrown, and throws as {@link #complete()} does.
	 */
	public void fail(Throwable failure) {
		finish(this.exchange.failure(this.run, failure));
	}

	private void finish(Ending ending) {
		if (this.finished) {
			return;
		}
		if (this.run.end(ending)) {
			this.finished = true;
			if (this.exchange.settle(this.run)) {
				return;
			}
			this.finished = false;
		}
		throw new LeaseLostException(this.run.toString());
	}

	/** Fails the job, unless the run has already ended. */
	@Override
	public void close() {
		if (this.run.ending() == null) {
			fail((this.unreadable != null) ? this.unreadable
					: new JobFailedException("The delivery was closed without being completed"));
		}
	}

	@Override
	public String toString() {
		return this.run.toString();
	}

}
