/**
 * Four workers under seeded faults, and a checker that reads only what witnesses wrote
 * down.
 */
@NullMarked
package io.github.agentresilience.benchmarks.chaos;

import org.jspecify.annotations.NullMarked;
