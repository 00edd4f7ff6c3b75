/** One descriptor for each TLS library. No other code asks which engine it has, only what that can do. */
@NullMarked
package io.github.pqtls.internal.engine;

import org.jspecify.annotations.NullMarked;
