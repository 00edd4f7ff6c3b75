/** The service that the tests run as a whole. */
@NullMarked
package service;

import org.jspecify.annotations.NullMarked;
