/** What the SDK finds on the class path. Not an API. */
@NullMarked
package io.github.pqtls.aws.internal;

import org.jspecify.annotations.NullMarked;
