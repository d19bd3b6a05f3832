package io.github.agentresilience.breaker;

import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;

import org.jspecify.annotations.Nullable;

/**
 * A call to a dependency that answers later. A throw and a failed stage mean the same.
 *
 * @param <T> the result
 */
@FunctionalInterface
public interface AsyncCall<T extends @Nullable Object> {

	CompletionStage<T> start() throws Throwable;

	/**
	 * Starts this call on behalf of a future that the caller holds. If that future ends
	 * first, this call is cancelled.
	 * @param onFailure gets the exception as it was thrown, without its
	 * {@link CompletionException}
	 */
	default void startFor(CompletableFuture<?> outer, Consumer<T> onValue, Consumer<Throwable> onFailure) {
		CompletableFuture<T> inner;
		try {
			inner = Objects.requireNonNull(start(), "The call returned null instead of a future").toCompletableFuture();
		}
		catch (Throwable failure) {
			inner = CompletableFuture.failedFuture(failure);
		}
		inner.whenComplete((value, failure) -> {
			if (failure == null) {
				onValue.accept(value);
			}
			else {
				Throwable cause = (failure instanceof CompletionException) ? failure.getCause() : null;
				onFailure.accept((cause != null) ? cause : failure);
			}
		});
		if (!inner.isDone()) {
			CompletableFuture<T> running = inner;
			outer.whenComplete((value, failure) -> running.cancel(true));
		}
	}

}
