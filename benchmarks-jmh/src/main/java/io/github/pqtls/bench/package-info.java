/** The bench command. Nothing in this module is an API. */
@NullMarked
package io.github.pqtls.bench;

import org.jspecify.annotations.NullMarked;
