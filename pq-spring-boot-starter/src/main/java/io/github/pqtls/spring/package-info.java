/** The Spring Boot starter. Adding it to the class path is all that a service does. */
@NullMarked
package io.github.pqtls.spring;

import org.jspecify.annotations.NullMarked;
