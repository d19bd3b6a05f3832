package io.github.agentresilience.failure;

import org.jspecify.annotations.Nullable;

/**
 * Knows what some exceptions mean. Beans of this type are asked in their order, and
 * before the built-in rules.
 */
@FunctionalInterface
public interface FailureClassifier {

	/**
	 * Judges one exception without looking at its causes. Each link of a cause chain is
	 * offered in turn, outermost first.
	 * @return the verdict, or {@code null} to leave the exception to others
	 */
	@Nullable Verdict classify(Throwable exception);

}
