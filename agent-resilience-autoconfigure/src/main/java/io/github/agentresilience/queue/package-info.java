/**
 * The job queue: jobs, the workers that run them, and dead letters. Where they are kept
 * is behind {@link io.github.agentresilience.queue.JobStore}.
 */
@NullMarked
package io.github.agentresilience.queue;

import org.jspecify.annotations.NullMarked;
