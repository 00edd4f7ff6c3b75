/** Turns builder options, service defaults and properties into checked settings. */
@NullMarked
package io.github.pqtls.internal.config;

import org.jspecify.annotations.NullMarked;
