/**
 * Job queues in Redis. The Lua scripts beside this package hold every change of state.
 */
@NullMarked
package io.github.agentresilience.queue.redis;

import org.jspecify.annotations.NullMarked;
