package io.github.agentresilience.benchmarks;

import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/**
 * One JMH measurement in a JVM of its own: the median of five iterations, after warm-up.
 *
 * @param nanos the time of one call
 * @param bytes what one call allocates
 */
public record Jmh(double nanos, double bytes) {

	/** Measures a benchmark method, given its parameters as {@code name=value}. */
	public static Jmh measure(Class<?> benchmark, String method, int threads, List<String> parameters) {
		// Spring's proxies take longer to reach compiled code than a plain call does.
		int warmups = benchmark.getSimpleName().startsWith("Call") ? 3 : 8;
		ChainedOptionsBuilder options = new OptionsBuilder()
			.include(Pattern.quote(benchmark.getName() + "." + method) + "$")
			.mode(Mode.AverageTime)
			.timeUnit(TimeUnit.NANOSECONDS)
			.threads(threads)
			.forks(1)
			.jvmArgs("-Xms512m", "-Xmx512m", "-XX:+AlwaysPreTouch")
			.warmupIterations(warmups)
			.warmupTime(TimeValue.milliseconds(400))
			.measurementIterations(5)
			.measurementTime(TimeValue.milliseconds(200))
			.addProfiler(GCProfiler.class)
			.shouldFailOnError(true)
			.verbosity(VerboseMode.SILENT);
		parameters.stream()
			.map((parameter) -> parameter.split("=", 2))
			.forEach((pair) -> options.param(pair[0], pair[1]));
		try {
			RunResult result = new Runner(options.build()).runSingle();
			return new Jmh(result.getPrimaryResult().getStatistics().getPercentile(50),
					Objects.requireNonNull(result.getSecondaryResults().get("gc.alloc.rate.norm")).getScore());
		}
		catch (RunnerException ex) {
			throw new IllegalStateException(ex);
		}
	}

}
