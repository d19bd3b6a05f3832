package io.github.agentresilience.queue.redis;

import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.github.agentresilience.queue.JobError;
import io.github.agentresilience.queue.Priority;
import io.github.agentresilience.queue.QueueStore.Counts;
import io.github.agentresilience.queue.QueueStore.StoredJob;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.json.JsonMapper;

/**
 * The text forms in which jobs, counts and errors are stored. They never pass through the
 * application's mapper, so its settings cannot change them.
 */
final class Records {

	private static final JsonMapper JSON = JsonMapper.shared();

	private static final Priority[] PRIORITIES = Priority.values();

	private static final Header NO_HEADER = new Header(null, null, null);

	private Records() {
	}

	/**
	 * Writes the priority's digit, a JSON header if needed, a line feed and the payload.
	 */
	static byte[] write(StoredJob job) {
		boolean plain = job.maxAttempts() == 0 && job.metadata().isEmpty() && job.trace().isEmpty();
		byte[] header = plain ? new byte[0] : JSON.writeValueAsBytes(
				new Header((job.maxAttempts() > 0) ? job.maxAttempts() : null, job.metadata(), job.trace()));
		byte priority = switch (job.priority()) {
			case HIGH -> '0';
			case NORMAL -> '1';
			case LOW -> '2';
		};
		return ByteBuffer.allocate(header.length + job.payload().length + 2)
			.put(priority)
			.put(header)
			.put((byte) '\n')
			.put(job.payload())
			.array();
	}

	/** Reads a record. A damaged one becomes the payload, to end as a dead letter. */
	static StoredJob readJob(String id, byte[] record) {
		try {
			int end = 1;
			while (record[end] != '\n') {
				end++;
			}
			Header header = (end > 1) ? JSON.readValue(record, 1, end - 1, Header.class) : NO_HEADER;
			return new StoredJob(id, PRIORITIES[record[0] - '0'], Objects.requireNonNullElse(header.maxAttempts(), 0),
					fixed(header.metadata()), fixed(header.trace()),
					Arrays.copyOfRange(record, end + 1, record.length));
		}
		catch (JacksonException | IndexOutOfBoundsException ex) {
			return new StoredJob(id, Priority.NORMAL, 0, Map.of(), Map.of(), record);
		}
	}

	private static Map<String, String> fixed(@Nullable Map<String, String> map) {
		return (map != null) ? Collections.unmodifiableMap(map) : Map.of();
	}

	static String write(Counts counts) {
		return counts.attempts() + " " + counts.recoveries() + " " + counts.deferrals() + " " + counts.probes();
	}

	static Counts readCounts(String text) {
		if (text.isEmpty()) {
			return Counts.NONE;
		}
		int[] numbers = Stream.of(text.split(" ")).mapToInt(Integer::parseInt).toArray();
		return new Counts(numbers[0], numbers[1], numbers[2], numbers[3]);
	}

	/** Writes an error's line but for the time, which the script puts in front. */
	static String writeError(int attempt, String type, String message) {
		return attempt + "\t" + type + "\t" + JSON.writeValueAsString(message);
	}

	static List<JobError> readErrors(String lines) {
		return lines.lines()
			.map((line) -> line.split("\t", 4))
			.map((fields) -> new JobError(Instant.ofEpochMilli(Long.parseLong(fields[0])), Integer.parseInt(fields[1]),
					fields[2], JSON.readValue(fields[3], String.class)))
			.toList();
	}

	@JsonInclude(value = JsonInclude.Include.NON_EMPTY, content = JsonInclude.Include.ALWAYS)
	record Header(@Nullable Integer maxAttempts, @Nullable Map<String, String> metadata,
			@Nullable Map<String, String> trace) {
	}

}
