package io.github.agentresilience.failure.http;

import java.util.List;

import io.github.agentresilience.failure.FailureClassifier;
import io.github.agentresilience.failure.Verdict;
import org.jspecify.annotations.Nullable;

import org.springframework.web.ErrorResponse;
import org.springframework.web.client.RestClientResponseException;

/**
 * Reads the exceptions of {@code RestClient} and {@code RestTemplate}, and ignores the
 * 4xx answers that the application itself raises for its own callers.
 */
record RestClientClassifier(HttpStatusRules rules) implements FailureClassifier {

	@Override
	public @Nullable Verdict classify(Throwable exception) {
		if (exception instanceof RestClientResponseException response) {
			return this.rules.judge(
					response.getStatusCode().value(), (name) -> (response.getResponseHeaders() != null)
							? response.getResponseHeaders().getOrEmpty(name) : List.of(),
					response::getResponseBodyAsString);
		}
		boolean ownRefusal = exception instanceof ErrorResponse own && own.getStatusCode().is4xxClientError()
				&& exception.getCause() == null;
		return ownRefusal ? Verdict.IGNORED : null;
	}

}
