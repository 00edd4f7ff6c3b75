/** Plans pool settings from a described workload or a trace. */
@NullMarked
package io.github.pqtls.cli.tune;

import org.jspecify.annotations.NullMarked;
