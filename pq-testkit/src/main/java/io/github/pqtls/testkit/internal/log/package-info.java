/** The log that all the layers share. Not public API. */
@NullMarked
package io.github.pqtls.testkit.internal.log;

import org.jspecify.annotations.NullMarked;
