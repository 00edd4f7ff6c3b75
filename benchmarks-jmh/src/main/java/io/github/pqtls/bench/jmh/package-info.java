/** The JMH suites. */
@NullMarked
package io.github.pqtls.bench.jmh;

import org.jspecify.annotations.NullMarked;
