/**
 * The job queue beside BullMQ, on one Redis.
 */
@NullMarked
package io.github.agentresilience.benchmarks.queue;

import org.jspecify.annotations.NullMarked;
