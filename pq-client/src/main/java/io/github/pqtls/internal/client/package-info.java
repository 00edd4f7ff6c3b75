/** Joins pool, dialer and engine, and adapts them to the SDK. */
@NullMarked
package io.github.pqtls.internal.client;

import org.jspecify.annotations.NullMarked;
