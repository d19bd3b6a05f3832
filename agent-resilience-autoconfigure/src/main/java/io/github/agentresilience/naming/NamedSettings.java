package io.github.agentresilience.naming;

import java.util.function.Consumer;

/**
 * Where a registry finds the settings for a name.
 *
 * @param <B> the builder of the settings
 * @param <C> the settings
 */
@FunctionalInterface
public interface NamedSettings<B, C> {

	/**
	 * Returns the settings for a name, which need not have been declared.
	 * @param tuning values from code, which overrule the defaults but not what is
	 * configured for this very name
	 */
	C resolve(String name, Consumer<B> tuning);

	/** Returns the settings for a name that has no tuning in code. */
	default C resolve(String name) {
		return resolve(name, (untuned) -> {
		});
	}

	/** Returns the one spelling for all names that mean the same entry. */
	default String canonicalName(String name) {
		return name;
	}

}
