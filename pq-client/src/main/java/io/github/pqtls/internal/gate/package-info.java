/** Reads what the server chose, and stops the handshake if the preference does not accept it. */
@NullMarked
package io.github.pqtls.internal.gate;

import org.jspecify.annotations.NullMarked;
