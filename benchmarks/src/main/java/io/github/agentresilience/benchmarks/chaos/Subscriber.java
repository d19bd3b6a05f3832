package io.github.agentresilience.benchmarks.chaos;

import org.eclipse.paho.client.mqttv3.MqttClient;
import org.eclipse.paho.client.mqttv3.MqttConnectOptions;
import org.eclipse.paho.client.mqttv3.MqttException;
import org.eclipse.paho.client.mqttv3.persist.MemoryPersistence;
import tools.jackson.databind.json.JsonMapper;

/**
 * A plain MQTT client with a lasting session, which writes down each event that arrives.
 */
final class Subscriber implements AutoCloseable {

	private final MqttClient client;

	Subscriber(String url, Journal journal) throws MqttException {
		MqttConnectOptions options = new MqttConnectOptions();
		options.setCleanSession(false);
		options.setAutomaticReconnect(true);
		options.setMaxReconnectDelay(1000);
		this.client = new MqttClient(url, "subscriber", new MemoryPersistence());
		this.client.connect(options);
		this.client.subscribe(Agent.TOPIC, 1, (topic, message) -> {
			Agent.Answered event = JsonMapper.shared().readValue(message.getPayload(), Agent.Answered.class);
			journal.write(new Entry(Entry.Kind.RECEIVED, event.job(), event.thread(), event.run()));
		});
	}

	@Override
	public void close() throws MqttException {
		this.client.disconnectForcibly(1, 100);
		this.client.close(true);
	}

}
