/** The engine on the AWS CRT (s2n-tls), and the relay that leads it through the gate. */
@NullMarked
package io.github.pqtls.internal.crt;

import org.jspecify.annotations.NullMarked;
