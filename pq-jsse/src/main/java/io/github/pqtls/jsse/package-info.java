/** Post-quantum TLS for any client that takes an {@code SSLContext}. Start at {@link io.github.pqtls.jsse.PqSslContext}. */
@NullMarked
package io.github.pqtls.jsse;

import org.jspecify.annotations.NullMarked;
