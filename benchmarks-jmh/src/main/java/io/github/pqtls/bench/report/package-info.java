/** Results, and their JSON, Markdown and HTML. */
@NullMarked
package io.github.pqtls.bench.report;

import org.jspecify.annotations.NullMarked;
