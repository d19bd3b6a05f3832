package io.github.agentresilience.mqtt;

import java.time.Instant;

/**
 * A message that the broker will not take. {@link UndeliverableMessages#payload} has its
 * payload.
 *
 * @param id names it in the list, and is never used again
 * @param topic the topic
 * @param payloadBytes the size of the payload
 * @param qos 0, 1 or 2
 * @param retain whether it was to be retained
 * @param acceptedAt when it was published
 * @param failedAt when it was given up
 * @param reason why
 */
public record UndeliverableMessage(long id, String topic, int payloadBytes, int qos, boolean retain, Instant acceptedAt,
		Instant failedAt, String reason) {

}
