/** The soak run. Not an API. */
@NullMarked
package io.github.pqtls.soak;

import org.jspecify.annotations.NullMarked;
