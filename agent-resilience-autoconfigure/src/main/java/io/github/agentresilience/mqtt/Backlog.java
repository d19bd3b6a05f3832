package io.github.agentresilience.mqtt;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;

import org.jspecify.annotations.Nullable;

/**
 * The sender's place in the outbox. It reads ahead and removes behind in batches, and
 * does the buffer's chores. For the sender's thread only.
 */
final class Backlog {

	private static final int BATCH = 1000;

	private static final long REMOVAL_DELAY = TimeUnit.MILLISECONDS.toNanos(20);

	private static final long CHORE_INTERVAL = TimeUnit.SECONDS.toNanos(1);

	/** How far sending goes on while a failing disk lets nothing be removed. */
	private static final int MAX_UNREMOVED = 100_000;

	private final Deque<StoredMessage> ahead = new ArrayDeque<>();

	private final Set<Long> unremoved = new LinkedHashSet<>();

	private final Outbox outbox;

	private final Intake intake;

	private final PublisherLog log;

	private long lastRead;

	private long removalDue;

	private boolean removalFailing;

	private long choresDue = System.nanoTime();

	Backlog(Outbox outbox, Intake intake, PublisherLog log) {
		this.outbox = outbox;
		this.intake = intake;
		this.log = log;
	}

	/** Returns the next message to send, if there is one, and stays at it. */
	@Nullable StoredMessage peek() {
		while (this.unremoved.size() < MAX_UNREMOVED && (!this.ahead.isEmpty() || readAhead())) {
			StoredMessage next = this.ahead.getFirst();
			if (this.outbox.isExpired(next)) {
				this.choresDue = System.nanoTime();
			}
			else if (!this.unremoved.contains(next.id())) {
				return next;
			}
			advance();
		}
		return null;
	}

	void advance() {
		this.ahead.removeFirst();
	}

	/** Returns the message that follows an id, wherever the sender is. */
	Optional<StoredMessage> after(long id) {
		return this.outbox.readAfter(id, 1).stream().filter((next) -> !this.outbox.isExpired(next)).findFirst();
	}

	/** Goes back to the first message that is not acknowledged. */
	void rewind() {
		this.ahead.clear();
		this.lastRead = 0;
	}

	private boolean readAhead() {
		long lastId = this.outbox.tally().lastId;
		if (this.lastRead < lastId) {
			this.ahead.addAll(this.outbox.readAfter(this.lastRead, BATCH));
			this.lastRead = this.ahead.isEmpty() ? lastId : this.ahead.getLast().id();
		}
		return !this.ahead.isEmpty();
	}

	void acknowledged(long id) {
		if (this.unremoved.isEmpty()) {
			this.removalDue = System.nanoTime() + REMOVAL_DELAY;
		}
		this.unremoved.add(id);
	}

	void giveUp(StoredMessage message, String reason) {
		this.outbox.moveToUndeliverable(message.id(), reason);
		this.log.undeliverable(message.topic(), reason);
	}

	/**
	 * Does what is due. A failing disk is logged and stops nothing, since what can be
	 * read can still be sent.
	 * @param promptly whether acknowledged messages must go now, without waiting for more
	 * @return the nanoseconds until more is due
	 */
	long tend(boolean promptly) {
		long now = System.nanoTime();
		boolean chores = now - this.choresDue >= 0;
		boolean removal = promptly || this.unremoved.size() >= BATCH || now - this.removalDue >= 0;
		try {
			if (!this.unremoved.isEmpty() && (chores || (removal && !this.removalFailing))) {
				this.removalFailing = true;
				this.outbox.removeSent(this.unremoved);
				this.removalFailing = false;
				this.unremoved.clear();
			}
			if (chores) {
				this.outbox.dropExpired();
				this.outbox.shrink();
				this.intake.retryDisk();
				this.log.drops(this.outbox.tally());
			}
		}
		catch (BufferException ex) {
			this.log.failure(ex);
		}
		if (chores) {
			this.choresDue = now + CHORE_INTERVAL;
		}
		return ((this.unremoved.isEmpty() || this.removalFailing) ? this.choresDue : this.removalDue) - now;
	}

}
