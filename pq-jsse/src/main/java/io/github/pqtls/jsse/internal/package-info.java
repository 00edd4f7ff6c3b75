/** Not for users: anything here may change. */
@NullMarked
package io.github.pqtls.jsse.internal;

import org.jspecify.annotations.NullMarked;
