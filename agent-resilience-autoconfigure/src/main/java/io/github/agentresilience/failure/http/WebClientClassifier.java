package io.github.agentresilience.failure.http;

import io.github.agentresilience.failure.FailureClassifier;
import io.github.agentresilience.failure.Verdict;
import org.jspecify.annotations.Nullable;

import org.springframework.web.reactive.function.client.WebClientResponseException;

/**
 * Reads the exceptions of {@code WebClient}.
 */
record WebClientClassifier(HttpStatusRules rules) implements FailureClassifier {

	@Override
	public @Nullable Verdict classify(Throwable exception) {
		return (exception instanceof WebClientResponseException response)
				? this.rules.judge(response.getStatusCode().value(), response.getHeaders()::getOrEmpty,
						response::getResponseBodyAsString)
				: null;
	}

}
