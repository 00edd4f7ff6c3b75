/** Puts the agent together, and keeps it going. */
@NullMarked
package io.github.pqtls.agent.internal;

import org.jspecify.annotations.NullMarked;
