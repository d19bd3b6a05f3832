package io.github.agentresilience.failure.http;

import java.util.function.Supplier;

import com.openai.errors.OpenAIServiceException;
import io.github.agentresilience.failure.FailureClassifier;
import io.github.agentresilience.failure.Verdict;
import org.jspecify.annotations.Nullable;

/**
 * Reads the exceptions of the OpenAI Java SDK.
 */
record OpenAiClassifier(HttpStatusRules rules) implements FailureClassifier {

	@Override
	public @Nullable Verdict classify(Throwable exception) {
		if (!(exception instanceof OpenAIServiceException response)) {
			return null;
		}
		Supplier<String> body = () -> String.valueOf(response.body());
		// An error in the middle of a stream arrives under the stream's 200.
		boolean quotaInStream = response.statusCode() == 200 && body.get().contains("insufficient_quota");
		return this.rules.judge(quotaInStream ? 429 : response.statusCode(), response.headers()::values, body);
	}

}
