/** HTTP/3 beside TLS over TCP. {@link io.github.pqtls.bench.network.QuicSuite} starts these processes. */
@NullMarked
package io.github.pqtls.bench.quic;

import org.jspecify.annotations.NullMarked;
