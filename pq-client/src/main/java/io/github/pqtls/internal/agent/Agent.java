package io.github.pqtls.internal.agent;

import java.nio.ByteBuffer;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * The agent, if this JVM has one. It has its own copy of these classes, perhaps of another release, so only the JDK's
 * types pass between us.
 */
public final class Agent {
    /** A change to any call, or to an enum that one names, needs a new field here. Libraries that find none keep evidence of their own. */
    private static final String FIELD = "libraries1";

    private static final int RANDOM_START = 11;
    private static final int RANDOM_BYTES = 32;

    private static final @Nullable BiFunction<String, Object[], Object> LINK = find();

    private Agent() {}

    public static boolean isPresent() {
        return LINK != null;
    }

    public static Object call(String operation, Object... arguments) {
        if (LINK == null) {
            throw new IllegalStateException("There is no agent.");
        }
        return LINK.apply(operation, arguments);
    }

    /** Tells the agent that we judge and count the connection that will carry this ClientHello. The buffer stays as it is. */
    public static void claim(ByteBuffer hello) {
        if (LINK != null && hello.remaining() >= RANDOM_START + RANDOM_BYTES) {
            byte[] random = new byte[RANDOM_BYTES];
            hello.get(hello.position() + RANDOM_START, random);
            var unused = call("claim", (Object) random);
        }
    }

    /** The agent's own copy looks before the field is set, and so finds nothing. */
    @SuppressWarnings("unchecked")
    private static @Nullable BiFunction<String, Object[], Object> find() {
        try {
            return (BiFunction<String, Object[], Object>) Class.forName("java.lang.PqTlsHooks", false, null)
                    .getField(FIELD)
                    .get(null);
        } catch (ReflectiveOperationException absent) {
            return null;
        }
    }
}
