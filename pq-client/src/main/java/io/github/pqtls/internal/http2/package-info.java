/** HTTP/2 over a link, for the services that ask for it. */
@NullMarked
package io.github.pqtls.internal.http2;

import org.jspecify.annotations.NullMarked;
