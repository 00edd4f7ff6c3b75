/** Where a connection goes, as a value. */
@NullMarked
package io.github.pqtls.internal.address;

import org.jspecify.annotations.NullMarked;
