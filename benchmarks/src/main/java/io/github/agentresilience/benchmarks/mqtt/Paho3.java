package io.github.agentresilience.benchmarks.mqtt;

import java.nio.file.Path;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;

import org.eclipse.paho.client.mqttv3.DisconnectedBufferOptions;
import org.eclipse.paho.client.mqttv3.IMqttActionListener;
import org.eclipse.paho.client.mqttv3.IMqttToken;
import org.eclipse.paho.client.mqttv3.MqttAsyncClient;
import org.eclipse.paho.client.mqttv3.MqttConnectOptions;
import org.eclipse.paho.client.mqttv3.MqttException;
import org.eclipse.paho.client.mqttv3.persist.MqttDefaultFilePersistence;

/**
 * Paho's MQTT 3.1.1 client, with its file buffer and no limit on messages in flight.
 */
final class Paho3 implements Contender, IMqttActionListener {

	private final AtomicInteger acknowledged = new AtomicInteger();

	private final MqttConnectOptions options = new MqttConnectOptions();

	private final MqttAsyncClient client;

	Paho3(String url, Path directory) throws MqttException {
		this.client = new MqttAsyncClient(url, UUID.randomUUID().toString(),
				new MqttDefaultFilePersistence(directory.toString()));
		DisconnectedBufferOptions buffer = new DisconnectedBufferOptions();
		buffer.setBufferEnabled(true);
		buffer.setPersistBuffer(true);
		buffer.setBufferSize(65_000);
		this.client.setBufferOpts(buffer);
		this.options.setCleanSession(false);
		this.options.setMaxInflight(65_000);
		connect();
	}

	@Override
	public void publish(byte[] payload) throws MqttException {
		this.client.publish(TOPIC, payload, 1, false, null, this);
	}

	@Override
	public void connect() throws MqttException {
		this.client.connect(this.options);
	}

	@Override
	public boolean isConnected() {
		return this.client.isConnected();
	}

	@Override
	public void awaitAcknowledged(int count) {
		Contender.await(() -> this.acknowledged.get() >= count);
	}

	@Override
	public void onSuccess(IMqttToken token) {
		this.acknowledged.incrementAndGet();
	}

	@Override
	public void onFailure(IMqttToken token, Throwable failure) {
		// The count stays short, which fails the trial.
	}

	@Override
	public void close() throws MqttException {
		this.client.disconnectForcibly(0, 1, false);
		this.client.close();
	}

}
