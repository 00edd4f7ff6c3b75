/** HTTP/1.1 on top of TLS. Not public API. */
@NullMarked
package io.github.pqtls.testkit.internal.http;

import org.jspecify.annotations.NullMarked;
