/** One HTTP/1.1 request and response, whatever the engine. */
@NullMarked
package io.github.pqtls.internal.http;

import org.jspecify.annotations.NullMarked;
