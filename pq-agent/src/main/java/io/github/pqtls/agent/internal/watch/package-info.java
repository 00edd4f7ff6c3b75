/** Follows a connection's bytes until they show what protects it. It knows nothing of sockets. */
@NullMarked
package io.github.pqtls.agent.internal.watch;

import org.jspecify.annotations.NullMarked;
