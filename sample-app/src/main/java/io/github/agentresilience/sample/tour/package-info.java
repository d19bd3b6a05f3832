/**
 * Breaks one thing after the other and tells what the agent does about it.
 */
@NullMarked
package io.github.agentresilience.sample.tour;

import org.jspecify.annotations.NullMarked;
