package io.github.agentresilience.sample.tour;

import io.github.agentresilience.breaker.CircuitBreakerRegistry;
import io.github.agentresilience.sample.LlmClient;
import io.github.agentresilience.sample.world.FlakyLlm;

import org.springframework.core.annotation.Order;
import org.springframework.stereotype.Component;

/**
 * The breaker trips, rejects, probes and closes.
 */
@Component
@Order(1)
record BreakerAct(LlmClient client, FlakyLlm llm, CircuitBreakerRegistry breakers) implements Act {

	@Override
	public void play() throws InterruptedException {
		Narrator.heading("A breaker rides out an LLM outage");
		ask();
		Narrator.say("The LLM starts to answer 503.");
		this.llm.setWorking(false);
		ask();
		ask();
		probe();
		Narrator.say("The LLM recovers.");
		this.llm.setWorking(true);
		ask();
		probe();
	}

	private void probe() throws InterruptedException {
		Narrator.await("the open time to end", () -> this.breakers.get("llm").admits() > 0);
		ask();
	}

	private void ask() {
		int before = this.llm.requests();
		String answer = this.client.ask("hello");
		Narrator.say("ask() -> {} (requests: {}, breaker: {})", answer, this.llm.requests() - before,
				this.breakers.get("llm").state());
	}

}
