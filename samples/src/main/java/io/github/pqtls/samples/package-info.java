/** Programs to copy. Each stands alone in its file, which is why they repeat a few lines. */
@NullMarked
package io.github.pqtls.samples;

import org.jspecify.annotations.NullMarked;
