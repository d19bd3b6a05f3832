package io.github.agentresilience.queue;

import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

import io.github.agentresilience.breaker.CircuitBreaker;
import io.github.agentresilience.breaker.CircuitState;
import io.github.agentresilience.breaker.CircuitStatus;
import org.jspecify.annotations.Nullable;

/**
 * Holds back a queue's claims while its breaker is not closed, but for the probes.
 */
final class BreakerGate {

	private final @Nullable CircuitBreaker breaker;

	/** Probes that have been claimed, and may not have taken their permit yet. */
	private final Set<Probe> starting = ConcurrentHashMap.newKeySet();

	private @Nullable Streak streak;

	BreakerGate(@Nullable CircuitBreaker breaker) {
		this.breaker = breaker;
	}

	boolean isClosed() {
		return this.breaker == null || this.breaker.state() == CircuitState.CLOSED;
	}

	/** Returns how many jobs may start. In a fleet, asking applies for the probe role. */
	int room() {
		int admits = admits();
		if (admits == 0) {
			// They have their permits, so one that hangs cannot keep out the next.
			this.starting.clear();
		}
		return Math.max(0, admits - this.starting.size());
	}

	/** Returns whether the breaker would refuse a call now. */
	boolean isShut() {
		return admits() == 0;
	}

	private int admits() {
		return (this.breaker != null) ? this.breaker.admits() : Integer.MAX_VALUE;
	}

	/**
	 * Notes a job's failure, and returns whether it looks like the start of an outage
	 * that the breaker has not judged yet: since its last success, another job has failed
	 * too.
	 */
	synchronized boolean failsAmongOthers(String id, Throwable failure) {
		if (this.breaker == null || !this.breaker.verdictOn(failure).counts()) {
			return false;
		}
		CircuitStatus now = this.breaker.status();
		Streak before = this.streak;
		if (before == null || before.atStart().successes() != now.successes()) {
			this.streak = new Streak(now, id, false);
			return false;
		}
		boolean several = before.several()
				|| (!before.firstId().equals(id) && now.failures() > before.atStart().failures());
		this.streak = new Streak(before.atStart(), before.firstId(), several);
		return several;
	}

	Probe startProbe() {
		Probe probe = new Probe();
		this.starting.add(probe);
		return probe;
	}

	private long failures() {
		return Objects.requireNonNull(this.breaker).status().failures();
	}

	/**
	 * A run that began while the breaker was not closed.
	 */
	final class Probe {

		private final long failuresBefore = failures();

		/**
		 * Returns whether a failure of this run is the outage's doing. It is not if the
		 * breaker has closed, or has noticed nothing.
		 */
		boolean metOutage(Throwable failure) {
			return !isClosed()
					&& (failure instanceof JobTimeoutException || failures() > this.failuresBefore || isShut());
		}

		void end() {
			BreakerGate.this.starting.remove(this);
		}

	}

	private record Streak(CircuitStatus atStart, String firstId, boolean several) {
	}

}
