/** The in-memory AWS services. Not public API. */
@NullMarked
package io.github.pqtls.testkit.internal.aws;

import org.jspecify.annotations.NullMarked;
