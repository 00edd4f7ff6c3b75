/** The gated SSLEngine, the libraries behind it, and trust. It knows nothing of HTTP, sockets or the AWS SDK. */
@NullMarked
package io.github.pqtls.internal.tls;

import org.jspecify.annotations.NullMarked;
