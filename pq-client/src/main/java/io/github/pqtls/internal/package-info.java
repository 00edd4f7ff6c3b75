/** The check that all our jars have one version. Nothing under this package is public API. */
@NullMarked
package io.github.pqtls.internal;

import org.jspecify.annotations.NullMarked;
