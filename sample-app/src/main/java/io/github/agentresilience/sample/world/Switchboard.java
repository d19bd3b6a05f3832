package io.github.agentresilience.sample.world;

import java.util.Optional;

import org.jspecify.annotations.Nullable;

import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PatchMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/**
 * Lets a visitor break and mend the LLM and the broker, from the sample's front page.
 */
@RestController
@RequestMapping("/working")
class Switchboard {

	private final FlakyLlm llm;

	private final FlakyBroker broker;

	Switchboard(FlakyLlm llm, FlakyBroker broker) {
		this.llm = llm;
		this.broker = broker;
	}

	@GetMapping
	Switches read() {
		return new Switches(this.llm.isWorking(), this.broker.isWorking());
	}

	@PatchMapping(consumes = MediaType.APPLICATION_JSON_VALUE)
	Switches set(@RequestBody Switches switches) {
		Optional.ofNullable(switches.llm()).ifPresent(this.llm::setWorking);
		Optional.ofNullable(switches.broker()).ifPresent(this.broker::setWorking);
		return read();
	}

	record Switches(@Nullable Boolean llm, @Nullable Boolean broker) {
	}

}
