package io.github.agentresilience.retry;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

import io.github.agentresilience.breaker.TimeSource;
import io.github.agentresilience.failure.FailureClassification;
import io.github.agentresilience.naming.NameTable;
import io.github.agentresilience.naming.NamedSettings;

/**
 * The application's retries, by name.
 */
public final class RetryRegistry {

	private final NamedSettings<RetryConfig.Builder, RetryConfig> settings;

	private final Map<String, Consumer<RetryConfig.Builder>> tunings = new ConcurrentHashMap<>();

	private final NameTable<Retry> retries;

	/** Creates a registry outside Spring, whose retries all have these settings. */
	public RetryRegistry(RetryConfig config, TimeSource time) {
		this((name, tuning) -> config, FailureClassification.standard(), time);
	}

	public RetryRegistry(NamedSettings<RetryConfig.Builder, RetryConfig> settings, FailureClassification classification,
			TimeSource time) {
		this.settings = settings;
		this.retries = new NameTable<>("retry", settings::canonicalName,
				(name) -> new Retry(name, configOf(name), classification, time));
	}

	/** Returns the retry of that name. An unknown name gets the default settings. */
	public Retry get(String name) {
		return this.retries.get(name);
	}

	/**
	 * Returns the retry of that name, tuned as an annotation's attributes tune it: over
	 * the defaults, and under what is configured for the name.
	 */
	public Retry tune(String name, Consumer<RetryConfig.Builder> tuning) {
		this.tunings.put(name, tuning);
		Retry retry = get(name);
		retry.reconfigure(configOf(name));
		return retry;
	}

	/** Returns all retries, sorted by name. */
	public List<Retry> all() {
		return this.retries.all();
	}

	/**
	 * Passes each retry to the observer once: those that exist, and those created later.
	 */
	public void onEach(Consumer<Retry> observer) {
		this.retries.onEach(observer);
	}

	private RetryConfig configOf(String name) {
		Consumer<RetryConfig.Builder> tuning = this.tunings.get(name);
		return (tuning != null) ? this.settings.resolve(name, tuning) : this.settings.resolve(name);
	}

}
