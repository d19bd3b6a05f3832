/**
 * A small agent that uses only the starter's public API: it asks an LLM, works off a
 * queue and publishes events.
 */
@NullMarked
package io.github.agentresilience.sample;

import org.jspecify.annotations.NullMarked;
