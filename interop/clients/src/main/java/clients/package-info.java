/** The clients that the agent is tested on. */
@NullMarked
package clients;

import org.jspecify.annotations.NullMarked;
