package io.github.agentresilience.sample;

import io.github.agentresilience.sample.world.LocalServers;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.scheduling.annotation.EnableScheduling;

/**
 * Starts the agent, the servers that it depends on, and a narrated tour of their outages.
 */
@SpringBootApplication(proxyBeanMethods = false)
@EnableScheduling
public class SampleApplication {

	public static void main(String[] arguments) {
		create().run(arguments);
	}

	static SpringApplication create() {
		SpringApplication application = new SpringApplication(SampleApplication.class);
		application.addInitializers(new LocalServers());
		return application;
	}

}
