package io.github.agentresilience.mqtt;

/**
 * Tells a message that breaks the connection from a connection that breaks by itself.
 * <p>
 * Many brokers answer a message that they will not take by hanging up, which looks like
 * any outage. Counting failures cannot tell the two apart, since on a flapping link the
 * first message fails as often as a bad one. So when a message has failed three times
 * with nothing else in flight, the message behind it is sent as a witness. If that fails
 * too, nothing is proved, and the next witness is the one after it. If it arrives, the
 * link carries messages, and one that had failed before and now fails three more times is
 * the culprit. Any ordinary acknowledgement clears everyone.
 */
final class Suspicion {

	private static final long NONE = 0;

	private static final int STRIKES = 3;

	private static final int STRIKES_WHEN_BLAMED = 2;

	private long suspect = NONE;

	private int strikes;

	private long witness = NONE;

	/** The last message that has failed alone. All before it have too. */
	private long lastFailed = NONE;

	/** The last message that had failed when a witness arrived. */
	private long lastWitnessed = NONE;

	/** Returns whether messages must go one at a time. */
	boolean isActive() {
		return this.lastFailed != NONE;
	}

	boolean needsWitness() {
		return this.strikes >= STRIKES;
	}

	/** Returns the id that the next witness follows. */
	long lastFailed() {
		return this.lastFailed;
	}

	/** Notes that a message is being sent, as a witness or in its turn. */
	void sending(long id, boolean asWitness) {
		this.witness = asWitness ? id : NONE;
	}

	void acknowledged(long id) {
		if (id == this.witness) {
			this.lastWitnessed = this.lastFailed;
		}
		else {
			this.lastFailed = NONE;
			this.lastWitnessed = NONE;
		}
		this.strikes = 0;
	}

	/**
	 * Notes that a message failed with nothing else in flight.
	 * @param blamed whether the broker named the message as the reason, which makes a
	 * witness unnecessary
	 * @return whether the message is undeliverable
	 */
	boolean failedAlone(long id, boolean blamed) {
		this.lastFailed = Math.max(this.lastFailed, id);
		if (id == this.witness) {
			this.strikes = 0;
			return false;
		}
		this.strikes = (id == this.suspect) ? this.strikes + 1 : 1;
		this.suspect = id;
		boolean guilty = blamed ? this.strikes >= STRIKES_WHEN_BLAMED
				: this.strikes >= STRIKES && id <= this.lastWitnessed;
		if (guilty) {
			this.strikes = 0;
		}
		return guilty;
	}

}
