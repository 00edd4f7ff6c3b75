/** How values are read from people, and written for them. */
@NullMarked
package io.github.pqtls.internal.text;

import org.jspecify.annotations.NullMarked;
