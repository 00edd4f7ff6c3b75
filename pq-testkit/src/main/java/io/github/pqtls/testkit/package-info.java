/** An embedded TLS endpoint with in-memory AWS services and network faults, for tests. */
@NullMarked
package io.github.pqtls.testkit;

import org.jspecify.annotations.NullMarked;
