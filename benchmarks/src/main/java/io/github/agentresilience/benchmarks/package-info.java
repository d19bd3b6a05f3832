/**
 * What the benchmark suites share. Each suite lives in a package of its own and prints a
 * report.
 */
@NullMarked
package io.github.agentresilience.benchmarks;

import org.jspecify.annotations.NullMarked;
