package io.github.agentresilience.benchmarks.chaos;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

import io.github.agentresilience.aop.CircuitProtected;
import io.github.agentresilience.benchmarks.Dependency;
import io.github.agentresilience.benchmarks.StarterApplication;
import io.github.agentresilience.benchmarks.chaos.Entry.Kind;
import io.github.agentresilience.mqtt.ResilientMqttPublisher;
import io.github.agentresilience.queue.Delivery;
import io.github.agentresilience.queue.JobEvent;
import io.github.agentresilience.queue.JobHandler;
import io.github.agentresilience.queue.JobListener;
import io.github.agentresilience.queue.JobOutcome;

import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.web.client.RestClient;

/**
 * The application in each worker JVM. It uses the starter as any application would, and
 * writes down what it sees.
 */
final class Agent implements JobListener {

	static final String QUEUE = "work";

	static final String TOPIC = "agents/answers";

	private static final long RUNS_IN_A_LIFE = 1_000_000_000;

	private static final Duration SAMPLE_GAP = Duration.ofSeconds(2);

	private final String name;

	private final AtomicLong runs;

	private final Llm llm;

	private final ResilientMqttPublisher publisher;

	private final Journal journal;

	Agent(@Value("${agent.name}") String name, @Value("${agent.life}") long life, Llm llm,
			ResilientMqttPublisher publisher, Journal journal) {
		this.name = name;
		this.runs = new AtomicLong(life * RUNS_IN_A_LIFE);
		this.llm = llm;
		this.publisher = publisher;
		this.journal = journal;
	}

	/** Takes the Redis URL, the journal's file, and then Spring's own arguments. */
	public static void main(String[] args) throws IOException {
		Journal journal = new Journal(Path.of(args[1]));
		StarterApplication.builder(args[0])
			.sources(Agent.class, Llm.class)
			.properties("spring.config.location=classpath:io/github/agentresilience/benchmarks/chaos/agent.yaml")
			.initializers((GenericApplicationContext context) -> context.registerBean(Journal.class, () -> journal))
			.run(args)
			.getBean(Agent.class)
			.announce();
		// The input ends with the parent process, however that ends.
		System.in.read();
		Runtime.getRuntime().halt(0);
	}

	private void announce() {
		if (this.name.equals(Host.SURVIVOR)) {
			Executors.newSingleThreadScheduledExecutor()
				.scheduleWithFixedDelay(this::sample, 0, SAMPLE_GAP.toMillis(), TimeUnit.MILLISECONDS);
		}
		System.out.println(Host.READY);
	}

	private void sample() {
		ManagementFactory.getMemoryMXBean().gc();
		write(Kind.HEAP, 0, ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() / 1024);
		write(Kind.THREADS, 0, ManagementFactory.getThreadMXBean().getThreadCount());
	}

	@JobHandler(QUEUE)
	void answer(Question question, Delivery delivery) {
		long job = question.job();
		long run = this.runs.incrementAndGet();
		write(Kind.BEGAN, job, run);
		write(Kind.STEP, job, delivery.step("plan", Long.class, () -> run));
		write(Kind.HELD, job, run);
		this.llm.ask(this.name, job);
		this.publisher.publishCritical(TOPIC,
				new Answered(job, this.name + "/" + Thread.currentThread().getName(), run));
		write(Kind.PUBLISHED, job, run);
	}

	@Override
	public void onFinished(JobEvent event) {
		if (event.outcome() == JobOutcome.COMPLETED) {
			write(Kind.COMPLETED, Long.parseLong(event.id()), 0);
		}
		else if (event.outcome() == JobOutcome.LEASE_LOST) {
			write(Kind.REFUSED, Long.parseLong(event.id()), 0);
		}
	}

	private void write(Kind kind, long job, long number) {
		this.journal.write(new Entry(kind, job, this.name, number));
	}

	record Question(long job, String prompt) {

	}

	record Answered(long job, String thread, long run) {

	}

	static class Llm {

		private final RestClient client;

		Llm(@Value("${agent.provider-port}") int port) {
			this.client = Dependency.client(port);
		}

		@CircuitProtected("llm")
		void ask(String worker, long job) {
			this.client.get().uri("/{worker}/{job}", worker, job).retrieve().toBodilessEntity();
		}

	}

}
