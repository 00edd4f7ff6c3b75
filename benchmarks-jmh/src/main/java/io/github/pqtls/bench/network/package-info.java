/** The sweep over delay and loss between network namespaces. */
@NullMarked
package io.github.pqtls.bench.network;

import org.jspecify.annotations.NullMarked;
