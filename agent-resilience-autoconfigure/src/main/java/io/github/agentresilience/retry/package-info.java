/**
 * Retry with backoff, in plain Java. The backoff also serves jobs and reconnects.
 */
@NullMarked
package io.github.agentresilience.retry;

import org.jspecify.annotations.NullMarked;
