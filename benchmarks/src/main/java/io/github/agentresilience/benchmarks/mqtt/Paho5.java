package io.github.agentresilience.benchmarks.mqtt;

import java.nio.file.Path;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;

import org.eclipse.paho.mqttv5.client.DisconnectedBufferOptions;
import org.eclipse.paho.mqttv5.client.IMqttToken;
import org.eclipse.paho.mqttv5.client.MqttActionListener;
import org.eclipse.paho.mqttv5.client.MqttAsyncClient;
import org.eclipse.paho.mqttv5.client.MqttConnectionOptions;
import org.eclipse.paho.mqttv5.client.persist.MqttDefaultFilePersistence;
import org.eclipse.paho.mqttv5.common.MqttException;

/**
 * Paho's MQTT 5 client with its file buffer. That takes messages only while the client
 * waits to reconnect by itself, and is sent only after it has.
 */
final class Paho5 implements Contender, MqttActionListener {

	private final AtomicInteger acknowledged = new AtomicInteger();

	private final MqttAsyncClient client;

	Paho5(String url, Path directory) throws MqttException {
		this.client = new MqttAsyncClient(url, UUID.randomUUID().toString(),
				new MqttDefaultFilePersistence(directory.toString()));
		DisconnectedBufferOptions buffer = new DisconnectedBufferOptions();
		buffer.setBufferEnabled(true);
		buffer.setPersistBuffer(true);
		buffer.setBufferSize(65_000);
		this.client.setBufferOpts(buffer);
		MqttConnectionOptions options = new MqttConnectionOptions();
		options.setCleanStart(false);
		options.setAutomaticReconnect(true);
		options.setMaxReconnectDelay(1000);
		this.client.connect(options).waitForCompletion();
	}

	@Override
	public void publish(byte[] payload) throws MqttException {
		this.client.publish(TOPIC, payload, 1, false, null, this);
	}

	@Override
	public void connect() {
		// It does so by itself within a second.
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
