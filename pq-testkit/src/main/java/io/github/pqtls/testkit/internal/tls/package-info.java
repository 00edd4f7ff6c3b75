/** The two TLS engines and the choice between them. Not public API. */
@NullMarked
package io.github.pqtls.testkit.internal.tls;

import org.jspecify.annotations.NullMarked;
