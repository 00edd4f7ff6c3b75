/** Small values and helpers that every layer uses. Nothing under this package is public API. */
@NullMarked
package io.github.pqtls.internal;

import org.jspecify.annotations.NullMarked;
