package io.github.agentresilience.actuate;

import java.io.IOException;
import java.time.Duration;
import java.util.stream.IntStream;

import io.github.agentresilience.queue.Job;
import io.github.agentresilience.queue.JobHandler;
import io.github.agentresilience.queue.JobQueue;
import io.github.agentresilience.queue.PermanentJobFailure;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;

import org.springframework.boot.WebApplicationType;
import org.springframework.boot.logging.LoggingSystem;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

/**
 * With 100,000 dead letters and 1,000 breakers, what a request or the page has to do
 * stays small. That is counted, since a time would depend on the machine.
 */
class LargeStateTests extends EndpointFixture {

	private static final int LETTERS = 100_000;

	private static final String QUIET = "logging.level.io.github.agentresilience.queue=off";

	@BeforeAll
	void fill() {
		IntStream.range(0, 1000).forEach((i) -> this.app.breaker("breaker-" + i));
		this.app.trip("breaker-999", new IOException());
		JobQueue queue = this.app.queue("render");
		queue.enqueueAll(IntStream.range(0, LETTERS).mapToObj((i) -> Job.of(i).withId("job-" + i)).toList());
		try (Application worker = this.servers.start(WebApplicationType.NONE,
				"spring.main.sources=" + Failing.class.getName(), "agent-resilience.queues.render.concurrency=64",
				QUIET)) {
			await().atMost(Duration.ofMinutes(5)).until(() -> queue.deadLetters().count() == LETTERS);
		}
		finally {
			this.app.bean(LoggingSystem.class).setLogLevel("io.github.agentresilience.queue", null);
		}
	}

	@Test
	void theOverviewAndTheDeepestPageCostRedisLittle() {
		long before = commands();
		Application.Answer overview = this.app.get("");
		Application.Answer page = this.app.get("/dead-letters?queue=render&offset=99980");
		assertThat(commands() - before).isLessThan(300);
		assertThat(overview.json().get("breakers")).hasSize(1000);
		assertThat(overview.body()).hasSizeLessThan(250_000);
		assertThat(page.json().get("total").asInt()).isEqualTo(LETTERS);
		assertThat(page.json().get("letters")).hasSize(20);
	}

	@Test
	@EnabledIf("io.github.agentresilience.actuate.Browser#isExpected")
	void thePageDrawsFewRowsWithTheOpenBreakerFirstAndFindsTheRest() {
		try (Browser browser = new Browser()) {
			browser.open(this.app.url("/actuator/resilience/dashboard"));
			browser.awaitText("#dead-letters", "1–10 of 100,000");
			browser.awaitText("#breakers .row", "breaker-999");
			assertThat(browser.findAll("li")).hasSizeLessThan(100);
			browser.find("#breakers input").sendKeys("-742");
			browser.awaitText("#breakers .row", "breaker-742");
			browser.find("#dead-letters input").sendKeys("job-4242");
			browser.awaitText("#dead-letters .id", "job-4242");
		}
	}

	private long commands() {
		return Long.parseLong(this.servers.redis.info("total_commands_processed"));
	}

	static class Failing {

		@JobHandler("render")
		void render(int task) {
			throw new PermanentJobFailure("No such page");
		}

	}

}
