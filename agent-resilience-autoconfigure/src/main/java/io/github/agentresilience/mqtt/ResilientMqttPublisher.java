package io.github.agentresilience.mqtt;

import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Collections;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;

import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.ObjectMapper;

import org.springframework.context.SmartLifecycle;
import org.springframework.util.Assert;

/**
 * Publishes MQTT messages through outages and crashes. Every message is stored on disk
 * before its call returns, sent in order by one background thread, and removed when the
 * broker acknowledges it, so delivery is at least once. No caller waits for the network.
 * <p>
 * The publisher starts with the application context or on first use, whichever is sooner.
 * It is safe for any number of threads. Publishing throws
 * {@link IllegalArgumentException} for a topic or payload that could never be sent, and
 * {@link BufferException} if the message could not be stored.
 */
public final class ResilientMqttPublisher implements SmartLifecycle, AutoCloseable {

	/** Low, so that job workers, schedulers and the web server all stop before. */
	private static final int PHASE = Integer.MIN_VALUE / 2;

	private static final Duration SHUTDOWN_FLUSH = Duration.ofSeconds(5);

	private static final Duration SHUTDOWN_POLL = Duration.ofMillis(50);

	private final ReentrantLock lifecycle = new ReentrantLock();

	private final Doorbell doorbell = new Doorbell();

	private final MqttPublisherConfig config;

	private final BrokerConnection.Factory connections;

	private final ObjectMapper json;

	private final InstantSource clock;

	private final BufferDirectory directory;

	private final BufferStore store;

	private final Outbox outbox;

	private final Intake intake;

	private volatile @Nullable Sender sender;

	private boolean closed;

	/** Creates a publisher, which touches neither disk nor network until it starts. */
	public ResilientMqttPublisher(MqttPublisherConfig config, BrokerConnection.Factory connections, ObjectMapper json,
			InstantSource clock) {
		this(config, connections, json, clock, new BufferDirectory(config.buffer()));
	}

	ResilientMqttPublisher(MqttPublisherConfig config, BrokerConnection.Factory connections, ObjectMapper json,
			InstantSource clock, BufferDirectory directory) {
		this.config = config;
		this.connections = connections;
		this.json = json;
		this.clock = clock;
		this.directory = directory;
		this.store = new BufferStore(directory);
		this.outbox = new Outbox(config.buffer(), this.store, clock);
		this.intake = new Intake(config.buffer(), directory, this.store, this.outbox, clock);
	}

	/** Publishes a message that must arrive: at the configured QoS, but never below 1. */
	public void publishCritical(String topic, Object payload) {
		accept(new MqttEvent(topic, payload, Math.max(1, this.config.qos()), false, null), false);
	}

	/**
	 * Publishes a state of which only the newest matters, such as a heartbeat. It
	 * replaces an unsent message that this method stored for the topic, and no other.
	 */
	public void publishLatest(String topic, Object payload) {
		publishLatest(MqttEvent.of(topic, payload));
	}

	/** Does what {@link #publishLatest(String, Object)} does, with an event's options. */
	public void publishLatest(MqttEvent event) {
		accept(event, true);
	}

	/** Publishes an event with its own QoS, retain flag or maximum age. */
	public void publish(MqttEvent event) {
		accept(event, false);
	}

	/**
	 * Waits until every message accepted so far has left the backlog: acknowledged or, as
	 * {@link #status()} tells, dropped or undeliverable.
	 * @return whether that happened in time; false at once on an interrupt, whose flag is
	 * kept
	 */
	public boolean flush(Duration timeout) {
		long lastId = startedStore().tally().lastId;
		this.doorbell.beginFlush();
		try {
			return this.store.await((tally) -> tally.buffered == 0 || tally.oldestId > lastId,
					TimeUnit.NANOSECONDS.convert(timeout));
		}
		catch (InterruptedException ex) {
			Thread.currentThread().interrupt();
			return false;
		}
		finally {
			this.doorbell.endFlush();
		}
	}

	/** Returns the present state from memory, waiting for neither disk nor network. */
	public PublisherStatus status() {
		Tally tally = this.store.tally();
		Sender sender = this.sender;
		Map<DropReason, Long> dropped = new EnumMap<>(DropReason.class);
		for (DropReason reason : DropReason.values()) {
			dropped.put(reason, tally.dropped(reason));
		}
		long oldestAge = (tally.buffered > 0) ? Math.max(0, this.clock.millis() - tally.oldestAcceptedAt) : 0;
		return new PublisherStatus(sender != null && sender.broker().isConnected(),
				(sender != null) ? sender.broker().problem() : null, this.intake.isAccepting(), tally.buffered,
				tally.bufferedBytes, Duration.ofMillis(oldestAge), tally.undeliverable, tally.undeliverableBytes,
				this.config.buffer().maxBytes(), tally.sent, Collections.unmodifiableMap(dropped),
				this.directory.corruptFiles());
	}

	/** Returns the messages that the broker will not take. */
	public UndeliverableMessages undeliverable() {
		return new UndeliverableMessages(this::startedStore, this.clock, this.doorbell::ring);
	}

	private void accept(MqttEvent event, boolean latest) {
		Topics.check(event.topic(), this.config.version());
		NewMessage message = new NewMessage(event.topic(), encode(event.payload()),
				Objects.requireNonNullElse(event.qos(), this.config.qos()), event.retain(), latest, event.maxAge());
		store(message);
		this.doorbell.ring();
	}

	private void store(NewMessage message) {
		while (true) {
			Sender running = startedSender();
			try {
				this.intake.accept(message);
				return;
			}
			catch (BufferException ex) {
				// If stop() has closed the buffer meanwhile, the next round opens it.
				if (this.sender == running) {
					throw ex;
				}
			}
		}
	}

	private byte[] encode(Object payload) {
		if (payload instanceof byte[] bytes) {
			return bytes;
		}
		if (payload instanceof String text) {
			return text.getBytes(StandardCharsets.UTF_8);
		}
		try {
			return this.json.writeValueAsBytes(payload);
		}
		catch (JacksonException ex) {
			throw new IllegalArgumentException("A " + payload.getClass().getName() + " cannot be written as JSON", ex);
		}
	}

	private BufferStore startedStore() {
		startedSender();
		return this.store;
	}

	private Sender startedSender() {
		Sender running = this.sender;
		while (running == null) {
			start();
			running = this.sender;
		}
		return running;
	}

	/**
	 * Opens the buffer and starts sending. It does not wait for the broker.
	 * @throws BufferException if the buffer is in use, unwritable or of a newer format
	 */
	@Override
	public void start() {
		this.lifecycle.lock();
		try {
			Assert.state(!this.closed, "The MQTT publisher is closed");
			if (this.sender == null) {
				this.store.open();
				Sender starting = new Sender(this.config, this.connections, this.outbox, this.intake, this.doorbell);
				starting.start();
				this.sender = starting;
			}
		}
		finally {
			this.lifecycle.unlock();
		}
	}

	/**
	 * Sends for up to five seconds, unless the broker is away, and releases the buffer.
	 * What is left goes out after the next start.
	 */
	@Override
	public void stop() {
		this.lifecycle.lock();
		try {
			Sender stopping = this.sender;
			if (stopping != null) {
				flushWhileHealthy(stopping.broker());
				stopping.stop();
				this.sender = null;
				this.store.close();
			}
		}
		finally {
			this.lifecycle.unlock();
		}
	}

	private void flushWhileHealthy(BrokerState broker) {
		long end = System.nanoTime() + SHUTDOWN_FLUSH.toNanos();
		boolean done = false;
		while (!done && end - System.nanoTime() > 0) {
			done = (!broker.isConnected() && broker.problem() != null) || flush(SHUTDOWN_POLL)
					|| Thread.currentThread().isInterrupted();
		}
	}

	/**
	 * Stops for good: unlike after {@link #stop()}, publishing does not start it again.
	 */
	@Override
	public void close() {
		this.lifecycle.lock();
		try {
			this.closed = true;
			stop();
		}
		finally {
			this.lifecycle.unlock();
		}
	}

	@Override
	public boolean isRunning() {
		return this.sender != null;
	}

	@Override
	public int getPhase() {
		return PHASE;
	}

}
