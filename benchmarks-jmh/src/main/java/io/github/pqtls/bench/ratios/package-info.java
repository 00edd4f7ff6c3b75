/** Comparisons in alternating blocks, which cancel a machine's drift. */
@NullMarked
package io.github.pqtls.bench.ratios;

import org.jspecify.annotations.NullMarked;
