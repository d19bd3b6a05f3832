package io.github.agentresilience.queue;

/**
 * What became of a job that was enqueued.
 *
 * @param id the job's id
 * @param created false if a job with this id and payload was there already
 */
public record EnqueueResult(String id, boolean created) {
}
