package io.github.agentresilience.sample.tour;

import java.util.List;
import java.util.Optional;

import org.jspecify.annotations.Nullable;

import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/**
 * Plays the acts once, and then keeps a little work flowing for the dashboard to show.
 */
@Component
class Tour {

	private final List<Act> acts;

	private final Reports reports;

	private volatile @Nullable Thread thread;

	private volatile boolean over;

	Tour(List<Act> acts, Reports reports) {
		this.acts = acts;
		this.reports = reports;
	}

	@EventListener
	void start(ApplicationReadyEvent ready) {
		String address = ready.getApplicationContext()
			.getEnvironment()
			.resolvePlaceholders("http://${server.address}:${local.server.port}");
		Thread started = new Thread(() -> play(address), "tour");
		this.thread = started;
		started.start();
	}

	private void play(String address) {
		showAddresses(address);
		try {
			for (Act act : this.acts) {
				act.play();
			}
			Narrator.heading("Your turn");
			showAddresses(address);
			this.over = true;
		}
		catch (InterruptedException ex) {
			Thread.currentThread().interrupt();
		}
	}

	private static void showAddresses(String address) {
		Narrator.say("Break and mend things: {}/", address);
		Narrator.say("Dashboard:             {}/actuator/resilience/dashboard", address);
		Narrator.say("Health:                {}/actuator/health", address);
	}

	@Scheduled(fixedDelay = 500)
	void keepBusy() {
		if (this.over && this.reports.unfinished() < 1000) {
			this.reports.enqueue(1);
		}
	}

	@EventListener(ContextClosedEvent.class)
	void stop() {
		this.over = false;
		Optional.ofNullable(this.thread).ifPresent(Thread::interrupt);
	}

}
