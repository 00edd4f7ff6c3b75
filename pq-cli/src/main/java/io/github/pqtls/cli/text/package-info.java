/** Reads and prints the text that several commands share. */
@NullMarked
package io.github.pqtls.cli.text;

import org.jspecify.annotations.NullMarked;
