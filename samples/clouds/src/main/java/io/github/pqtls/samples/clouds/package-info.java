/** Programs to copy for other key services and for the AWS Encryption SDK, one file each. Not an API. */
@NullMarked
package io.github.pqtls.samples.clouds;

import org.jspecify.annotations.NullMarked;
