/** The pqtls command. Its flags, output and exit codes are promised; its classes are not an API. */
@NullMarked
package io.github.pqtls.cli;

import org.jspecify.annotations.NullMarked;
