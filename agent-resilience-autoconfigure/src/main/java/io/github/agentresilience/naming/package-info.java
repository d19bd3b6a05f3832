/**
 * The names that users give to breakers, retries and queues: which are valid, which
 * settings each one has, and how they and other text from users appear in a log.
 */
@NullMarked
package io.github.agentresilience.naming;

import org.jspecify.annotations.NullMarked;
