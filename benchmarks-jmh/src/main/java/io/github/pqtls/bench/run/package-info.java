/** What the suites of one run share. */
@NullMarked
package io.github.pqtls.bench.run;

import org.jspecify.annotations.NullMarked;
