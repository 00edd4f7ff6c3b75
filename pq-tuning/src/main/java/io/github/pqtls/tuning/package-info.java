/** Pools that tune themselves, and fixed settings planned offline. Start at {@link io.github.pqtls.tuning.PqTuning}. */
@NullMarked
package io.github.pqtls.tuning;

import org.jspecify.annotations.NullMarked;
