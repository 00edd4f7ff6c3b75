/** The security provider that makes the JVM's TLS clients offer the hybrid. It decides nothing about trust, and records nothing. */
@NullMarked
package io.github.pqtls.agent.internal.upgrade;

import org.jspecify.annotations.NullMarked;
