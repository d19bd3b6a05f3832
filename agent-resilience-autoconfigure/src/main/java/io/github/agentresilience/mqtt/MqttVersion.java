package io.github.agentresilience.mqtt;

import java.util.Locale;

/**
 * A version of the MQTT protocol.
 */
public enum MqttVersion {

	/** For older brokers. Its acknowledgements cannot report a refusal. */
	V3_1_1,

	/** The default. */
	V5;

	/** Reads a version as people write it: {@code 5}, {@code 5.0} or {@code 3.1.1}. */
	public static MqttVersion parse(String text) {
		return switch (text.toLowerCase(Locale.ROOT).replaceFirst("^v", "")) {
			case "5", "5.0" -> V5;
			case "3.1.1" -> V3_1_1;
			default -> throw new IllegalArgumentException("version must be 5 or 3.1.1");
		};
	}

}
