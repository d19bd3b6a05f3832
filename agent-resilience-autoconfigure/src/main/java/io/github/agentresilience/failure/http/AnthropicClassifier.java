package io.github.agentresilience.failure.http;

import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

import com.anthropic.errors.AnthropicServiceException;
import io.github.agentresilience.failure.FailureClassifier;
import io.github.agentresilience.failure.Verdict;
import org.jspecify.annotations.Nullable;

/**
 * Reads the exceptions of the Anthropic Java SDK.
 */
record AnthropicClassifier(HttpStatusRules rules) implements FailureClassifier {

	private static final Pattern ERROR_TYPE = Pattern.compile("\\btype=(\\w+_error|request_too_large)\\b");

	private static final Map<String, Integer> STATUS_BY_TYPE = Map.of("invalid_request_error", 400,
			"authentication_error", 401, "billing_error", 402, "permission_error", 403, "not_found_error", 404,
			"request_too_large", 413, "rate_limit_error", 429);

	@Override
	public @Nullable Verdict classify(Throwable exception) {
		if (!(exception instanceof AnthropicServiceException response)) {
			return null;
		}
		String body = String.valueOf(response.body());
		// An error in the middle of a stream arrives under the stream's 200.
		int status = (response.statusCode() == 200) ? statusOfType(body) : response.statusCode();
		return this.rules.judge(status, response.headers()::values, () -> body);
	}

	private static int statusOfType(String body) {
		Matcher type = ERROR_TYPE.matcher(body);
		return type.find() ? STATUS_BY_TYPE.getOrDefault(type.group(1), 500) : 500;
	}

}
