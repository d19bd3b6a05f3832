package io.github.agentresilience.failure.http;

import java.util.List;

import dev.langchain4j.exception.HttpException;
import io.github.agentresilience.failure.FailureClassifier;
import io.github.agentresilience.failure.Verdict;
import org.jspecify.annotations.Nullable;

/**
 * Reads the exceptions of LangChain4j, which keep the status and the body but no header.
 */
record LangChain4jClassifier(HttpStatusRules rules) implements FailureClassifier {

	@Override
	public @Nullable Verdict classify(Throwable exception) {
		return (exception instanceof HttpException response) ? this.rules.judge(response.statusCode(),
				(name) -> List.of(), () -> String.valueOf(response.getMessage())) : null;
	}

}
