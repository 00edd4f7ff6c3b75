/** The KMS clients that are compared. */
@NullMarked
package io.github.pqtls.bench.client;

import org.jspecify.annotations.NullMarked;
