package io.github.agentresilience.benchmarks.mqtt;

import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/**
 * A publisher under test. Each syncs a QoS 1 message to disk before publishing returns.
 */
interface Contender {

	String TOPIC = "agents/events";

	void publish(byte[] payload) throws Exception;

	/** Starts connecting now, whatever wait is pending. */
	void connect() throws Exception;

	boolean isConnected();

	/** Returns once the broker has acknowledged that many messages in all. */
	void awaitAcknowledged(int count);

	void close() throws Exception;

	/** Polls finely, and gives up after a minute. */
	static void await(BooleanSupplier condition) {
		long end = System.nanoTime() + TimeUnit.MINUTES.toNanos(1);
		while (!condition.getAsBoolean()) {
			if (System.nanoTime() - end > 0) {
				throw new IllegalStateException("Gave up waiting");
			}
			LockSupport.parkNanos(500_000);
		}
	}

	/**
	 * Makes a contender that keeps its files in a directory.
	 */
	@FunctionalInterface
	interface Maker {

		Contender make(String url, Path directory) throws Exception;

	}

}
