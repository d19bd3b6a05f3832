package io.github.agentresilience.queue;

import java.lang.reflect.Method;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import org.jspecify.annotations.Nullable;

import org.springframework.aop.framework.autoproxy.AutoProxyUtils;
import org.springframework.aop.scope.ScopedProxyUtils;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.context.SmartLifecycle;
import org.springframework.core.MethodIntrospector;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.annotation.AnnotationUtils;
import org.springframework.util.ClassUtils;

/**
 * Finds the {@link JobHandler} methods, and runs their workers while the application
 * does. On a stop it claims nothing more, lets running jobs finish, and hands back those
 * that have not in time.
 */
public final class JobWorkers implements SmartInitializingSingleton, SmartLifecycle {

	/** The phase of the web server's graceful shutdown, so that both drain at once. */
	public static final int PHASE = SmartLifecycle.DEFAULT_PHASE - 1024;

	private static final Duration HAND_BACK_TIME = Duration.ofSeconds(2);

	private final Map<JobQueue, HandlerMethod> handlers = new LinkedHashMap<>();

	private final AtomicReference<@Nullable Map<JobQueue, List<Worker>>> workers = new AtomicReference<>();

	private final ConfigurableListableBeanFactory beans;

	private final Supplier<JobQueues> queues;

	private final Function<String, ThreadFactory> threads;

	private final Duration drainTime;

	/**
	 * Creates the workers' owner.
	 * @param threads gives the factory for a prefix of thread names
	 * @param shutdownTimeout how long a stop may take, handing back included
	 */
	public JobWorkers(ConfigurableListableBeanFactory beans, Supplier<JobQueues> queues,
			Function<String, ThreadFactory> threads, Duration shutdownTimeout) {
		this.beans = beans;
		this.queues = queues;
		this.threads = threads;
		this.drainTime = shutdownTimeout.minus(Collections.min(List.of(HAND_BACK_TIME, shutdownTimeout.dividedBy(4))));
	}

	@Override
	public void afterSingletonsInstantiated() {
		for (String name : this.beans.getBeanNamesForType(Object.class, true, false)) {
			Class<?> type = ScopedProxyUtils.isScopedTarget(name) ? null
					: AutoProxyUtils.determineTargetClass(this.beans, name);
			if (type != null && !type.getName().startsWith("org.springframework.")
					&& AnnotationUtils.isCandidateClass(type, JobHandler.class)) {
				Class<?> userType = ClassUtils.getUserClass(type);
				annotatedMethods(userType).forEach((method, annotation) -> add(annotation,
						new HandlerMethod(this.beans.getBean(name), userType, method)));
			}
		}
	}

	private static Map<Method, JobHandler> annotatedMethods(Class<?> type) {
		try {
			return MethodIntrospector.selectMethods(type,
					(MethodIntrospector.MetadataLookup<JobHandler>) (method) -> AnnotatedElementUtils
						.findMergedAnnotation(method, JobHandler.class));
		}
		catch (IllegalStateException | LinkageError ex) {
			// A lazy bean whose signatures name an optional library that is absent.
			return Map.of();
		}
	}

	private void add(JobHandler annotation, HandlerMethod handler) {
		String name = Objects.requireNonNullElse(this.beans.resolveEmbeddedValue(annotation.value()), "");
		HandlerMethod other;
		try {
			other = this.handlers.putIfAbsent(this.queues.get().get(name), handler);
		}
		catch (RuntimeException ex) {
			throw new IllegalStateException("@JobHandler " + handler + " cannot have its queue: " + ex.getMessage(),
					ex);
		}
		if (other != null) {
			throw new IllegalStateException("Queue '%s' has two handlers, %s and %s. Give each a queue of its own"
				.formatted(name, other, handler));
		}
	}

	@Override
	public void start() {
		Map<JobQueue, List<Worker>> created = new LinkedHashMap<>();
		this.handlers.forEach((queue, handler) -> {
			ThreadFactory factory = this.threads.apply("job-" + queue.name() + "-");
			Crew crew = new Crew(queue.exchange(), queue.config().concurrency());
			queue.exchange().lookNow();
			created.put(queue,
					Stream.generate(() -> new Worker(queue, crew, handler, factory))
						.limit(queue.config().concurrency())
						.toList());
		});
		if (this.workers.compareAndSet(null, created)) {
			created.values().forEach((group) -> group.forEach(Worker::start));
		}
	}

	@Override
	public void stop() {
		drain(stopClaiming());
	}

	@Override
	public void stop(Runnable callback) {
		Map<JobQueue, List<Worker>> stopping = stopClaiming();
		if (stopping.isEmpty()) {
			callback.run();
			return;
		}
		CompletableFuture.runAsync(() -> drain(stopping), (task) -> new Thread(task, "agent-resilience-drain").start())
			.whenComplete((done, failure) -> callback.run());
	}

	private Map<JobQueue, List<Worker>> stopClaiming() {
		Map<JobQueue, List<Worker>> stopping = Objects.requireNonNullElse(this.workers.getAndSet(null), Map.of());
		stopping.values().forEach((group) -> group.forEach(Worker::stop));
		return stopping;
	}

	private void drain(Map<JobQueue, List<Worker>> stopping) {
		long deadline = System.nanoTime() + this.drainTime.toNanos();
		try {
			for (Worker worker : stopping.values().stream().flatMap(List::stream).toList()) {
				worker.awaitStop(deadline);
			}
		}
		catch (InterruptedException ex) {
			Thread.currentThread().interrupt();
		}
		// Handed back before the interrupt, or the handler's failure would spend an
		// attempt.
		stopping.forEach((queue, group) -> {
			Set<Run> unfinished = group.stream()
				.map(Worker::current)
				.filter(Objects::nonNull)
				.collect(Collectors.toSet());
			queue.exchange().handBack(unfinished::contains);
			group.forEach(Worker::interrupt);
		});
	}

	@Override
	public boolean isRunning() {
		return this.workers.get() != null;
	}

	@Override
	public int getPhase() {
		return PHASE;
	}

}
