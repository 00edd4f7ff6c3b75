/** The agent's entry point. It is no API. */
@NullMarked
package io.github.pqtls.agent;

import org.jspecify.annotations.NullMarked;
