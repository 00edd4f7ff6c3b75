/** The sample that needs Netty 4.2. */
@NullMarked
package io.github.pqtls.samples.http3;

import org.jspecify.annotations.NullMarked;
