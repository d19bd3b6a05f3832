/**
 * Reads the status and the Retry-After header from the exceptions of HTTP and LLM
 * clients. Each client is optional.
 */
@NullMarked
package io.github.agentresilience.failure.http;

import org.jspecify.annotations.NullMarked;
