/** HTTP clients for the AWS SDK that enforce and report hybrid post-quantum TLS. Start at {@link io.github.pqtls.PqHttpClient}. */
@NullMarked
package io.github.pqtls;

import org.jspecify.annotations.NullMarked;
