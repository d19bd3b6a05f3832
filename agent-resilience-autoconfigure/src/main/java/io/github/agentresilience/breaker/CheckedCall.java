package io.github.agentresilience.breaker;

import org.jspecify.annotations.Nullable;

/**
 * A call to a dependency, whose checked exception reaches the caller unwrapped.
 *
 * @param <T> the result
 * @param <E> what it throws
 */
@FunctionalInterface
public interface CheckedCall<T extends @Nullable Object, E extends Throwable> {

	T call() throws E;

}
