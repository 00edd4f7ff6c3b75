package io.github.pqtls.agent.internal.hook;

import java.io.FileDescriptor;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.security.ProtectionDomain;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The JDK's internals that the agent uses. They are opened to its own class loader, and not to the application. */
public final class Internals {
    static final String HOOKS = "java/lang/PqTlsHooks";

    /** Initialised after the packages have been opened. */
    private static final class Memory {
        static final Class<?> TYPE = type("jdk.internal.misc.Unsafe");
        static final Object UNSAFE = call(method(TYPE, "getUnsafe"), null);
        static final Method COPY =
                method(TYPE, "copyMemory", Object.class, long.class, Object.class, long.class, long.class);
        static final Method POINTER = method(TYPE, "getAddress", long.class);
        static final int POINTER_BYTES = (Integer) call(method(TYPE, "addressSize"), UNSAFE);
        static final long ARRAY_START =
                ((Number) call(method(TYPE, "arrayBaseOffset", Class.class), UNSAFE, byte[].class)).longValue();
    }

    private static final class Descriptors {
        static final Method NUMBER = method(type("sun.nio.ch.IOUtil"), "fdVal", FileDescriptor.class);
        static final Method PORT = method(type("sun.nio.ch.Net"), "localPort", FileDescriptor.class);

        static {
            PORT.setAccessible(true);
        }
    }

    private Internals() {}

    public static boolean agentIsInstalled() {
        try {
            type(HOOKS.replace('/', '.'));
            return true;
        } catch (IllegalStateException absent) {
            return false;
        }
    }

    /** Afterwards {@link PqTlsHooks} can be used. */
    public static void open(Instrumentation instrumentation) throws ReflectiveOperationException {
        Set<Module> agent = Set.of(Internals.class.getModule());
        instrumentation.redefineModule(
                Object.class.getModule(),
                Set.of(),
                Map.of("jdk.internal.misc", agent),
                Map.of("sun.nio.ch", agent),
                Set.of(),
                Map.of());
        define(HOOKS);
    }

    /** Afterwards the upgrade can read the JDK's contexts, and its engine's class can be used. */
    public static void openTls(Instrumentation instrumentation) throws ReflectiveOperationException {
        instrumentation.redefineModule(
                Object.class.getModule(),
                Set.of(),
                Map.of("jdk.internal.access", Set.of(Internals.class.getModule())),
                Map.of("sun.security.ssl", Set.of(Internals.class.getModule())),
                Set.of(),
                Map.of());
        define("java/lang/PqTlsEngine");
    }

    private static void define(String name) throws ReflectiveOperationException {
        try (InputStream in = Internals.class.getClassLoader().getResourceAsStream(name + ".class")) {
            byte[] code = Objects.requireNonNull(in).readAllBytes();
            Memory.TYPE
                    .getMethod(
                            "defineClass",
                            String.class,
                            byte[].class,
                            int.class,
                            int.class,
                            ClassLoader.class,
                            ProtectionDomain.class)
                    .invoke(Memory.UNSAFE, null, code, 0, code.length, null, null);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static ByteBuffer copy(long address, int length) {
        byte[] bytes = new byte[length];
        invoke(Memory.COPY, Memory.UNSAFE, null, address, bytes, Memory.ARRAY_START, (long) length);
        return ByteBuffer.wrap(bytes);
    }

    /** An iovec is an address and a length, each as wide as a pointer. */
    static long word(long array, int index) {
        return (Long) call(Memory.POINTER, Memory.UNSAFE, array + (long) index * Memory.POINTER_BYTES);
    }

    static int number(FileDescriptor socket) {
        return (Integer) call(Descriptors.NUMBER, null, socket);
    }

    /** Zero if it has none. */
    static int localPort(FileDescriptor socket) {
        try {
            return Math.max(0, (Integer) Descriptors.PORT.invoke(null, socket));
        } catch (ReflectiveOperationException notASocket) {
            return 0;
        }
    }

    public static Class<?> type(String name) {
        try {
            return Class.forName(name, false, null);
        } catch (ClassNotFoundException e) {
            throw new IllegalStateException("there is no class " + name, e);
        }
    }

    public static Method method(Class<?> type, String name, Class<?>... parameters) {
        try {
            return type.getDeclaredMethod(name, parameters);
        } catch (NoSuchMethodException e) {
            throw new IllegalStateException(e);
        }
    }

    public static Object call(Method method, @Nullable Object target, @Nullable Object... arguments) {
        return Objects.requireNonNull(invoke(method, target, arguments));
    }

    public static @Nullable Object invoke(Method method, @Nullable Object target, @Nullable Object... arguments) {
        try {
            return method.invoke(target, arguments);
        } catch (IllegalAccessException | InvocationTargetException e) {
            throw new IllegalStateException(e);
        }
    }
}
