package io.github.agentresilience.queue;

import java.lang.reflect.UndeclaredThrowableException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;

import io.github.agentresilience.failure.CallRejectedException;
import io.github.agentresilience.failure.FailureClassification;
import io.github.agentresilience.failure.Verdict;
import io.github.agentresilience.queue.QueueStore.Claim;
import io.github.agentresilience.queue.QueueStore.Counts;
import org.jspecify.annotations.Nullable;

/**
 * Decides what a failure costs a job: nothing, an attempt, or its life.
 */
final class FailurePolicy {

	/** A dependency that asks for more is not believed. */
	private static final Duration MAX_RETRY_AFTER = Duration.ofDays(1);

	private static final Duration AFTER_OUTAGE = Duration.ofSeconds(1);

	private static final int MAX_CAUSES = 32;

	private final QueueConfig config;

	private final FailureClassification classification;

	private final BreakerGate gate;

	FailurePolicy(QueueConfig config, FailureClassification classification, BreakerGate gate) {
		this.config = config;
		this.classification = classification;
		this.gate = gate;
	}

	Ending decide(Run run, Throwable failure) {
		Claim claim = run.claim();
		BreakerGate.Probe probe = run.probe();
		List<Throwable> chain = chainOf(failure);
		Verdict verdict = this.classification.of(failure);
		Duration retryAfter = retryAfter(run, chain, verdict);
		boolean permanent = chain.stream().anyMatch(PermanentJobFailure.class::isInstance);
		boolean outageBegins = this.gate.failsAmongOthers(claim.job().id(), failure);
		Settlement deferral = permanent ? null
				: deferral(claim, probe != null && probe.metOutage(failure), verdict, retryAfter);
		if (deferral != null) {
			return new Ending(deferral, JobOutcome.DEFERRED, failure);
		}
		Counts before = claim.counts();
		Counts counts = new Counts(before.attempts() + 1, before.recoveries(), before.deferrals(), before.probes());
		int maxAttempts = (claim.job().maxAttempts() > 0) ? claim.job().maxAttempts() : this.config.maxAttempts();
		String type = chain.get(0).getClass().getName();
		Duration delay = Collections.max(List.of(retryAfter, this.config.backoff().delay(counts.attempts())));
		if (permanent || counts.attempts() >= maxAttempts) {
			// Quick retries can all be spent before the breaker has seen enough to open.
			Settlement reprieve = (!permanent && maxAttempts > 1 && outageBegins) ? countedDeferral(claim, delay)
					: null;
			return (reprieve != null) ? new Ending(reprieve, JobOutcome.DEFERRED, failure)
					: new Ending(new Settlement.Bury(claim, counts, type, describe(chain)), JobOutcome.DEAD, failure);
		}
		return new Ending(new Settlement.Retry(claim, counts, delay, type, describe(chain)), JobOutcome.RETRIED,
				failure);
	}

	/** Returns zero unless someone asked for a wait, or Redis itself was away. */
	private static Duration retryAfter(Run run, List<Throwable> chain, Verdict verdict) {
		if (verdict.retryAfter() != null) {
			return Collections.min(List.of(verdict.retryAfter(), MAX_RETRY_AFTER));
		}
		boolean redisWasAway = chain.stream().anyMatch(QueueUnavailableException.class::isInstance)
				|| (chain.get(0) instanceof JobTimeoutException && run.waitedForStore());
		return redisWasAway ? AFTER_OUTAGE : Duration.ZERO;
	}

	private @Nullable Settlement deferral(Claim claim, boolean failedProbe, Verdict verdict, Duration retryAfter) {
		Counts counts = claim.counts();
		if (verdict.kind() == Verdict.Kind.REJECTED) {
			// Behind a shut gate the job can wait in its place, and start when that
			// opens.
			return this.gate.isShut() ? new Settlement.Return(claim) : new Settlement.Defer(claim, counts, retryAfter);
		}
		if (failedProbe) {
			return new Settlement.Defer(claim,
					new Counts(counts.attempts(), counts.recoveries(), counts.deferrals(), counts.probes() + 1),
					retryAfter);
		}
		return retryAfter.isZero() ? null : countedDeferral(claim, retryAfter);
	}

	private @Nullable Settlement countedDeferral(Claim claim, Duration delay) {
		Counts counts = claim.counts();
		return (counts.deferrals() < this.config.maxDeferrals()) ? new Settlement.Defer(claim,
				new Counts(counts.attempts(), counts.recoveries(), counts.deferrals() + 1, counts.probes()), delay)
				: null;
	}

	/**
	 * Returns the failure and its causes, without the wrappers that say nothing. The
	 * cause of a rejection is left out, since it is some other call's failure.
	 */
	private static List<Throwable> chainOf(Throwable failure) {
		List<Throwable> chain = Stream
			.iterate(failure, Objects::nonNull,
					(link) -> (link instanceof CallRejectedException) ? null : link.getCause())
			.limit(MAX_CAUSES)
			.distinct()
			.dropWhile((link) -> link instanceof CompletionException || link instanceof ExecutionException
					|| link instanceof UndeclaredThrowableException)
			.toList();
		return chain.isEmpty() ? List.of(failure) : chain;
	}

	private static String describe(List<Throwable> chain) {
		StringBuilder text = new StringBuilder(cut(Objects.toString(chain.get(0).getMessage(), "")));
		chain.stream().skip(1).forEach((cause) -> text.append("\nCaused by: ").append(cut(cause.toString())));
		return cut(text.toString());
	}

	private static String cut(String text) {
		return (text.length() <= JobLimits.MAX_ERROR_LENGTH) ? text
				: text.substring(0, JobLimits.MAX_ERROR_LENGTH - 3) + "...";
	}

}
