/** Not an API. */
@NullMarked
package io.github.pqtls.spring.internal;

import org.jspecify.annotations.NullMarked;
