/** Finds the SDK calls that go round our clients. */
@NullMarked
package io.github.pqtls.internal.guard;

import org.jspecify.annotations.NullMarked;
