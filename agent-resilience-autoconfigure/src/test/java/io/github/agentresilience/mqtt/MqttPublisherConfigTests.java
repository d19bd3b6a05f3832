package io.github.agentresilience.mqtt;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import static org.assertj.core.api.Assertions.assertThat;

class MqttPublisherConfigTests {

	@ParameterizedTest
	@CsvSource({ "mqtt://broker, tcp://broker:1883", "' MQTTS://broker/ ', ssl://broker:8883",
			"tcp://[::1]:1, tcp://[::1]:1", "ws://broker/mqtt, ws://broker:80",
			"wss://me:s3cret@broker/mqtt?token=s3cret, wss://broker:443" })
	void readsAUrlAsPeopleWriteItAndShowsNoSecret(String written, String shown) {
		MqttPublisherConfig config = MqttPublisherConfig.builder().url(written).build();
		assertThat(config.url()).hasToString(shown);
		assertThat(config.toString()).doesNotContain("s3cret");
	}

	@Test
	void credentialsInTheUrlCountUnlessAUsernameIsSet() {
		MqttPublisherConfig.Builder builder = MqttPublisherConfig.builder().url("tcp://a%3Ab:p%40ss+:w@broker");
		assertThat(builder.build()).extracting(MqttPublisherConfig::username, MqttPublisherConfig::password)
			.containsExactly("a:b", "p@ss+:w");
		assertThat(builder.username("other").build())
			.extracting(MqttPublisherConfig::username, MqttPublisherConfig::password)
			.containsExactly("other", null);
	}

	@Test
	void eachInstanceGetsAClientIdThatEveryBrokerTakes() {
		MqttPublisherConfig.Builder builder = MqttPublisherConfig.builder().url("tcp://broker");
		assertThat(builder.build().clientId()).matches("[a-z0-9]{23}").isNotEqualTo(builder.build().clientId());
	}

}
