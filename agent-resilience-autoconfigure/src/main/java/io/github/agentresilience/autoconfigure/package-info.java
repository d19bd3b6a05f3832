/**
 * Reads the {@code agent-resilience} settings and wires the beans. It holds no other
 * logic.
 */
@NullMarked
package io.github.agentresilience.autoconfigure;

import org.jspecify.annotations.NullMarked;
