/**
 * What an exception means to a breaker, a retry or a job: count it, ignore it, or wait
 * for it.
 */
@NullMarked
package io.github.agentresilience.failure;

import org.jspecify.annotations.NullMarked;
