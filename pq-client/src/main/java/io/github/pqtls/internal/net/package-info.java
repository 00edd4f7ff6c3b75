/** Threads, DNS, TCP and proxy tunnels. */
@NullMarked
package io.github.pqtls.internal.net;

import org.jspecify.annotations.NullMarked;
