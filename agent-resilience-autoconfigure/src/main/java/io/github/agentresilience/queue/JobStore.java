package io.github.agentresilience.queue;

import java.util.Set;

/**
 * Where queues are kept. This and {@link QueueStore} are the seam to Redis, and not for
 * applications to call.
 */
public interface JobStore {

	/** Returns one queue's store, without connecting. */
	QueueStore open(String name, QueueConfig config);

	/** Returns the names of the queues that any node has used. */
	Set<String> names();

}
