/** A Micronaut application. */
@NullMarked
package micronaut;

import org.jspecify.annotations.NullMarked;
