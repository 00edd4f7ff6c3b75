/** Places the hooks in the JDK, Netty and the CRT, and turns their calls into the bytes of connections. */
@NullMarked
package io.github.pqtls.agent.internal.hook;

import org.jspecify.annotations.NullMarked;
