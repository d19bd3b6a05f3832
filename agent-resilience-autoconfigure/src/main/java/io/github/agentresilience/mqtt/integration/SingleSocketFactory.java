package io.github.agentresilience.mqtt.integration;

import java.net.InetAddress;
import java.net.Socket;

import javax.net.SocketFactory;

/**
 * Hands Paho a socket that was made for it. Paho only ever asks for an unconnected one.
 */
final class SingleSocketFactory extends SocketFactory {

	private final Socket socket;

	SingleSocketFactory(Socket socket) {
		this.socket = socket;
	}

	@Override
	public Socket createSocket() {
		return this.socket;
	}

	@Override
	public Socket createSocket(String host, int port) {
		throw new UnsupportedOperationException();
	}

	@Override
	public Socket createSocket(InetAddress host, int port) {
		throw new UnsupportedOperationException();
	}

	@Override
	public Socket createSocket(String host, int port, InetAddress localHost, int localPort) {
		throw new UnsupportedOperationException();
	}

	@Override
	public Socket createSocket(InetAddress host, int port, InetAddress localHost, int localPort) {
		throw new UnsupportedOperationException();
	}

}
