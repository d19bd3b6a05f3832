package io.github.agentresilience.mqtt;

import java.time.InstantSource;
import java.util.List;

/**
 * The way into the buffer: it stores new messages, within the buffer's limits.
 */
final class Intake {

	/** How much may be stored between two looks at the disk's free space. */
	private static final long DISK_CHECK_BYTES = 256 * 1024;

	private final GroupCommit<NewMessage> commits = new GroupCommit<>(this::write);

	private final BufferConfig config;

	private final BufferDirectory directory;

	private final BufferStore store;

	private final Outbox outbox;

	private final InstantSource clock;

	/** Guarded by the store's lock. */
	private long diskAllowance;

	/** The size of the last message, if it did not fit. */
	private volatile int refusedSize;

	private volatile boolean diskFailing;

	Intake(BufferConfig config, BufferDirectory directory, BufferStore store, Outbox outbox, InstantSource clock) {
		this.config = config;
		this.directory = directory;
		this.store = store;
		this.outbox = outbox;
		this.clock = clock;
	}

	/** Returns once the message is on disk. */
	void accept(NewMessage message) {
		if (message.payload().length > MqttEvent.MAX_PAYLOAD_BYTES) {
			throw new IllegalArgumentException("The payload has %d bytes, and the limit is %d (16MB)"
				.formatted(message.payload().length, MqttEvent.MAX_PAYLOAD_BYTES));
		}
		if (message.size() > this.config.maxBytes()) {
			throw new IllegalArgumentException("The message takes %d bytes, more than all of buffer.max-size (%d)"
				.formatted(message.size(), this.config.maxBytes()));
		}
		this.commits.commit(message);
	}

	boolean isAccepting() {
		int refused = this.refusedSize;
		return !this.diskFailing && (refused == 0 || this.store.tally().bytes() + refused <= this.config.maxBytes());
	}

	/** Tries a failing disk, so that health recovers even if nobody publishes. */
	void retryDisk() {
		if (this.diskFailing && this.directory.spareBytes() > DISK_CHECK_BYTES) {
			this.store.write((database, tally) -> {
				database.writeFormat();
				return tally;
			});
			this.diskFailing = false;
		}
	}

	private void write(List<GroupCommit.Entry<NewMessage>> group) {
		try {
			this.store.write((database, tally) -> {
				long now = this.clock.millis();
				group.forEach((entry) -> admit(entry, database, tally, now));
				return tally;
			});
			this.diskFailing = false;
		}
		catch (BufferException ex) {
			this.diskFailing = true;
			throw ex;
		}
	}

	private void admit(GroupCommit.Entry<NewMessage> entry, BufferDatabase database, Tally tally, long now) {
		NewMessage message = entry.item();
		int size = message.size();
		if (!canMakeRoom(message, size, database, tally)) {
			this.refusedSize = size;
			entry.refuse(new BufferFullException(("The MQTT buffer is full: %d messages wait and %d are undeliverable, "
					+ "in buffer.max-size of %d bytes.")
				.formatted(tally.buffered, tally.undeliverable, this.config.maxBytes()), null));
			return;
		}
		this.refusedSize = 0;
		claimDisk(size);
		if (message.latest()) {
			tally.drop(DropReason.REPLACED, tally.remove(database,
					"DELETE FROM outbox WHERE latest AND topic = ? RETURNING size", message.topic()));
		}
		while (!fits(tally.bytes() + size)) {
			tally.drop(DropReason.BUFFER_FULL,
					tally.remove(database, "DELETE FROM outbox WHERE id = ? RETURNING size", tally.oldestId));
		}
		Long expiresAt = (message.maxAge() != null) ? now + message.maxAge().toMillis() : null;
		database.update("INSERT INTO outbox VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", tally.add(size, now), size, now,
				expiresAt, message.qos(), message.retain(), message.latest(), message.topic(), message.payload());
	}

	private boolean canMakeRoom(NewMessage message, int size, BufferDatabase database, Tally tally) {
		while (!fits(tally.bytes() + size)) {
			if (this.outbox.dropSomeExpired(database, tally) == 0) {
				if (this.config.whenFull() == WhenFull.DROP_OLDEST) {
					return fits(tally.undeliverableBytes + size);
				}
				return message.latest() && fits(tally.bytes() + size
						- database.number("SELECT size FROM outbox WHERE latest AND topic = ?", message.topic()));
			}
		}
		return true;
	}

	private boolean fits(long bytes) {
		return bytes <= this.config.maxBytes();
	}

	private void claimDisk(int size) {
		if (size > this.diskAllowance) {
			long spare = this.directory.spareBytes();
			// A message is written twice: to the log, and from there to the database.
			if (2L * size > spare) {
				throw new BufferFullException(
						"The MQTT buffer in " + this.config.directory() + " is on a disk that is full.", null);
			}
			this.diskAllowance = Math.min(spare, DISK_CHECK_BYTES);
		}
		this.diskAllowance -= size;
	}

}
