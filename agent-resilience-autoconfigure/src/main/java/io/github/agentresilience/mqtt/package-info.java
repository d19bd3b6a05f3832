/**
 * A publisher that stores every message on disk, sends them in order, and removes each
 * when the broker has acknowledged it.
 */
@NullMarked
package io.github.agentresilience.mqtt;

import org.jspecify.annotations.NullMarked;
