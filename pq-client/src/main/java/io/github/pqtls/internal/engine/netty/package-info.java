/** The engines that run in a Netty pipeline: BoringSSL and BouncyCastle. */
@NullMarked
package io.github.pqtls.internal.engine.netty;

import org.jspecify.annotations.NullMarked;
