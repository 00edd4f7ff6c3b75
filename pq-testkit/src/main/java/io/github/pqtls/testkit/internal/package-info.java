/** The server that joins the layers. Not public API. */
@NullMarked
package io.github.pqtls.testkit.internal;

import org.jspecify.annotations.NullMarked;
