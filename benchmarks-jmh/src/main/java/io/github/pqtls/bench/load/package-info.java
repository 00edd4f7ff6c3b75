/** Open-loop load scenarios. */
@NullMarked
package io.github.pqtls.bench.load;

import org.jspecify.annotations.NullMarked;
