/**
 * All that the pqtls command may use of the client's internals. No signature here has a type of another internal
 * package, so those can change without the command. Not public API.
 */
@NullMarked
package io.github.pqtls.internal.facade;

import org.jspecify.annotations.NullMarked;
