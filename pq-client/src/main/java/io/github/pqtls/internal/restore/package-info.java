/** What a process must do once it may be the clone of a snapshot. */
@NullMarked
package io.github.pqtls.internal.restore;

import org.jspecify.annotations.NullMarked;
