package io.github.agentresilience.sample.tour;

import java.time.Duration;
import java.util.function.BooleanSupplier;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The tour's voice, and its way to wait for something to tell.
 */
final class Narrator {

	private static final Logger logger = LoggerFactory.getLogger("tour");

	private static final Duration PATIENCE = Duration.ofSeconds(60);

	private Narrator() {
	}

	static void heading(String title) {
		logger.info("");
		logger.info("=== {} ===", title);
	}

	static void say(String format, Object... values) {
		logger.info(format, values);
	}

	static void await(String what, BooleanSupplier condition) throws InterruptedException {
		long deadline = System.nanoTime() + PATIENCE.toNanos();
		while (!condition.getAsBoolean()) {
			if (System.nanoTime() - deadline > 0) {
				throw new IllegalStateException("The tour waited in vain for " + what);
			}
			Thread.sleep(50);
		}
	}

}
