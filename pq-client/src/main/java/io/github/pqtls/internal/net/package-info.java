/** Threads, DNS, and bytes over a socket, with or without TLS. */
@NullMarked
package io.github.pqtls.internal.net;

import org.jspecify.annotations.NullMarked;
