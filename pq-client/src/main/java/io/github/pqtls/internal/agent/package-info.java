/** How the libraries find the agent. */
@NullMarked
package io.github.pqtls.internal.agent;

import org.jspecify.annotations.NullMarked;
