/**
 * Times the MQTT publisher beside Paho's persistent buffer, on one Mosquitto.
 */
@NullMarked
package io.github.agentresilience.benchmarks.mqtt;

import org.jspecify.annotations.NullMarked;
