/** A Quarkus application. */
@NullMarked
package quarkus;

import org.jspecify.annotations.NullMarked;
