/** The server in its own process, and what it says that it saw. */
@NullMarked
package io.github.pqtls.bench.server;

import org.jspecify.annotations.NullMarked;
