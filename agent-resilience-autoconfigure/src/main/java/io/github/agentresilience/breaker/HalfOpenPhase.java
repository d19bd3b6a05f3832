package io.github.agentresilience.breaker;

import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.Set;

import io.github.agentresilience.breaker.CircuitTransition.Cause;
import org.jspecify.annotations.Nullable;

/**
 * Admits a few probes at a time. The first one to succeed or fail ends the phase. A probe
 * that takes longer than the recovery timeout gives up its place, but not its say.
 */
final class HalfOpenPhase implements Phase {

	/** The probes that hold a place, oldest first. */
	private final Set<Probe> probes = new LinkedHashSet<>();

	private final Circuit circuit;

	private final int failedProbes;

	HalfOpenPhase(Circuit circuit, int failedProbes) {
		this.circuit = circuit;
		this.failedProbes = failedProbes;
	}

	@Override
	public CircuitState state() {
		return CircuitState.HALF_OPEN;
	}

	synchronized int freePlaces(long now) {
		CircuitBreakerConfig config = this.circuit.config();
		var oldestFirst = this.probes.iterator();
		while (oldestFirst.hasNext() && now - oldestFirst.next().start >= config.recoveryTimeout().toNanos()) {
			oldestFirst.remove();
		}
		return config.halfOpenMaxCalls() - this.probes.size();
	}

	synchronized @Nullable Admission admit(long now) {
		if (freePlaces(now) <= 0 || !this.circuit.mayProbe(true)) {
			return null;
		}
		Probe probe = new Probe(now);
		this.probes.add(probe);
		return probe;
	}

	private synchronized void release(Probe probe) {
		this.probes.remove(probe);
	}

	private final class Probe implements Admission {

		private final long start;

		Probe(long start) {
			this.start = start;
		}

		@Override
		public void succeeded() {
			HalfOpenPhase.this.circuit.close(HalfOpenPhase.this, Cause.PROBE_SUCCEEDED);
		}

		@Override
		public void failed(@Nullable Duration retryAfter) {
			HalfOpenPhase.this.circuit.trip(HalfOpenPhase.this, Cause.PROBE_FAILED, HalfOpenPhase.this.failedProbes + 1,
					retryAfter);
		}

		@Override
		public void released() {
			release(this);
		}

	}

}
