/**
 * What an operator sees and does: health, the endpoint with its dashboard, and meters.
 */
@NullMarked
package io.github.agentresilience.actuate;

import org.jspecify.annotations.NullMarked;
