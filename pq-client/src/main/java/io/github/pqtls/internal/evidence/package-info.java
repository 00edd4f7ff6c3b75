/** The record of all that this process sent, and the ways to read it. It knows nothing of the SDK. */
@NullMarked
package io.github.pqtls.internal.evidence;

import org.jspecify.annotations.NullMarked;
