package io.github.agentresilience.benchmarks.chaos;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * One file in which all processes write down what they see. Each entry is a single
 * append, so it survives {@code kill -9}, and the lines are in order of time without any
 * clock.
 */
final class Journal implements AutoCloseable {

	private final Path file;

	private final OutputStream out;

	Journal(Path file) throws IOException {
		this.file = file;
		// Unlike a channel, this stream is not closed by a writer's interrupt.
		this.out = new FileOutputStream(file.toFile(), true);
	}

	void write(Entry entry) {
		try {
			this.out.write(entry.line().getBytes(StandardCharsets.UTF_8));
		}
		catch (IOException ex) {
			throw new UncheckedIOException(ex);
		}
	}

	Path file() {
		return this.file;
	}

	Checker check() {
		try {
			String text = Files.readString(this.file);
			// The last line may still be being written.
			return new Checker(text.substring(0, text.lastIndexOf('\n') + 1).lines().map(Entry::parse));
		}
		catch (IOException ex) {
			throw new UncheckedIOException(ex);
		}
	}

	@Override
	public void close() throws IOException {
		this.out.close();
	}

}
