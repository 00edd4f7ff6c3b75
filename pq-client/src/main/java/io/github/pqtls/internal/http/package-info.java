/** One request and its response, on any wire, and HTTP/1.1 over a link. */
@NullMarked
package io.github.pqtls.internal.http;

import org.jspecify.annotations.NullMarked;
