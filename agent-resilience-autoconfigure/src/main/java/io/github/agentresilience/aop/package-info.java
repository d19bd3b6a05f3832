/**
 * The two annotations and the advisor that enforces them.
 */
@NullMarked
package io.github.agentresilience.aop;

import org.jspecify.annotations.NullMarked;
