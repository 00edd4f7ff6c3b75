/** The agent's start, its settings and its background work. None of its classes is an API. */
@NullMarked
package io.github.pqtls.agent;

import org.jspecify.annotations.NullMarked;
