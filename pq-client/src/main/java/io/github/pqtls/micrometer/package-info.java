/** Meters for Micrometer, which the application must bring. */
@NullMarked
package io.github.pqtls.micrometer;

import org.jspecify.annotations.NullMarked;
