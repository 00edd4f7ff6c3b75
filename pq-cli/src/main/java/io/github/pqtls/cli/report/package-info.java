/** The command that merges and judges evidence files. */
@NullMarked
package io.github.pqtls.cli.report;

import org.jspecify.annotations.NullMarked;
