package io.github.agentresilience.breaker;

import java.time.Duration;

import io.github.agentresilience.breaker.CircuitTransition.Cause;
import org.jspecify.annotations.Nullable;

/**
 * Admits every call until its window says enough. It serves as the admission of them all,
 * so a call allocates nothing.
 */
final class ClosedPhase implements Phase, Admission {

	private final Circuit circuit;

	private final FailureWindow window;

	ClosedPhase(Circuit circuit, FailureWindow window) {
		this.circuit = circuit;
		this.window = window;
	}

	@Override
	public CircuitState state() {
		return CircuitState.CLOSED;
	}

	@Override
	public void succeeded() {
		if (this.window.recordSuccess()) {
			this.circuit.trip(this, Cause.FAILURES, 0, null);
		}
	}

	@Override
	public void failed(@Nullable Duration retryAfter) {
		if (retryAfter != null || this.window.recordFailure()) {
			this.circuit.trip(this, Cause.FAILURES, 0, retryAfter);
		}
	}

	@Override
	public void released(boolean metItself) {
		// A closed breaker reserves nothing for a call.
	}

}
