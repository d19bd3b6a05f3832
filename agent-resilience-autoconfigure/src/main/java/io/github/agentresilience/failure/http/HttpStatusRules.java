package io.github.agentresilience.failure.http;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;

import io.github.agentresilience.failure.Verdict;
import org.jspecify.annotations.Nullable;

/**
 * What an HTTP error response means, whichever client reported it.
 */
final class HttpStatusRules {

	private static final Pattern NUMBER = Pattern.compile("\\d+(\\.\\d+)?");

	private final InstantSource clock;

	HttpStatusRules(InstantSource clock) {
		this.clock = clock;
	}

	/**
	 * Judges a response, or returns {@code null} if its status is not an error.
	 * @param headers the values of a header, by its name
	 * @param body the text of the body, read only where the status is not enough
	 */
	@Nullable Verdict judge(int status, Function<String, List<String>> headers, Supplier<String> body) {
		return switch (status) {
			case 400 -> body.get().contains("credit balance") ? Verdict.PERSISTENT : Verdict.IGNORED;
			case 401, 402, 403 -> Verdict.PERSISTENT;
			case 408 -> Verdict.TRANSIENT;
			case 429 ->
				body.get().contains("insufficient_quota") ? Verdict.PERSISTENT : Verdict.waitFor(retryAfter(headers));
			// 529 is Anthropic's own spelling of 503.
			case 503, 529 -> Verdict.waitFor(retryAfter(headers));
			default -> (status >= 500) ? Verdict.TRANSIENT : (status >= 400) ? Verdict.IGNORED : null;
		};
	}

	private @Nullable Duration retryAfter(Function<String, List<String>> headers) {
		Duration precise = number(first(headers, "retry-after-ms"), 1);
		if (precise != null) {
			return precise;
		}
		String value = first(headers, "retry-after");
		Duration seconds = number(value, 1000);
		Instant date = (seconds == null) ? date(value) : null;
		if (date == null) {
			return seconds;
		}
		// The server's own date keeps a wrong clock on either side out of the difference.
		return Duration.between(Objects.requireNonNullElseGet(date(first(headers, "date")), this.clock::instant), date);
	}

	private static String first(Function<String, List<String>> headers, String name) {
		List<String> values = headers.apply(name);
		return values.isEmpty() ? "" : values.get(0).strip();
	}

	private static @Nullable Duration number(String value, int millisPerUnit) {
		return NUMBER.matcher(value).matches()
				? Duration.ofMillis((long) Math.ceil(Double.parseDouble(value) * millisPerUnit)) : null;
	}

	private static @Nullable Instant date(String value) {
		try {
			return value.isEmpty() ? null
					: ZonedDateTime.parse(value, DateTimeFormatter.RFC_1123_DATE_TIME).toInstant();
		}
		catch (DateTimeParseException ex) {
			return null;
		}
	}

}
