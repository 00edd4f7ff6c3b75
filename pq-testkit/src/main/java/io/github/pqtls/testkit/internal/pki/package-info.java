/** Keys and certificates. Not public API. */
@NullMarked
package io.github.pqtls.testkit.internal.pki;

import org.jspecify.annotations.NullMarked;
