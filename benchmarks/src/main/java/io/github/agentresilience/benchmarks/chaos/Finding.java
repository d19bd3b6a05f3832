package io.github.agentresilience.benchmarks.chaos;

/**
 * One line of the checker's report.
 *
 * @param name what was counted
 * @param figure the result, as it is printed
 * @param failed whether it breaks a promise
 */
record Finding(String name, String figure, boolean failed) {

	@Override
	public String toString() {
		return "%-36s%s%s".formatted(this.name, this.figure, this.failed ? "   FAILED" : "");
	}

}
