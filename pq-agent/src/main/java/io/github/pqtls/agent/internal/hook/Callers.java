package io.github.pqtls.agent.internal.hook;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Names the libraries that are opening a connection, from the stack. Packages survive an uber-jar, and jars' names do not. */
final class Callers implements Function<Stream<StackWalker.StackFrame>, @Nullable String> {
    private static final int MOST_LIBRARIES = 3;
    private static final int MOST_FRAMES = 80;
    private static final String DATAGRAM = "UDP";

    /** Their libraries differ only in the third word. */
    private static final Set<String> UMBRELLAS = Set.of(
            "org.apache", "org.eclipse", "com.google", "com.microsoft", "com.github", "io.github", "software.amazon");

    private static final Set<String> NO_NAMES = Set.of("internal", "impl");

    private static final StackWalker STACK =
            StackWalker.getInstance(Set.of(StackWalker.Option.RETAIN_CLASS_REFERENCE), MOST_FRAMES / 2);

    private static final ClassValue<String> LIBRARIES = new ClassValue<>() {
        @Override
        protected String computeValue(Class<?> type) {
            return library(type);
        }
    };

    private static final Callers NAMING = new Callers();

    private Callers() {}

    /** The innermost first, or null if it is a datagram socket that connects. */
    static @Nullable String name() {
        return STACK.walk(NAMING);
    }

    @Override
    public @Nullable String apply(Stream<StackWalker.StackFrame> stack) {
        List<String> names = new ArrayList<>();
        Iterator<StackWalker.StackFrame> frames = stack.iterator();
        for (int i = 0; i < MOST_FRAMES && names.size() < MOST_LIBRARIES && frames.hasNext(); i++) {
            String name = LIBRARIES.get(frames.next().getDeclaringClass());
            if (name.equals(DATAGRAM)) {
                return null;
            }
            if (!name.isEmpty() && !names.contains(name)) {
                names.add(name);
            }
        }
        if (names.size() < 2 && !names.toString().contains("java.net")) {
            // An event loop's stack does not show who asked, but its library has usually named the thread.
            String thread = Thread.currentThread()
                    .getName()
                    .replaceFirst("(?s)[^A-Za-z_.-].*", "")
                    .replaceFirst("[-_.]+$", "");
            if (!thread.isEmpty() && (names.isEmpty() || names.get(0).contains("netty"))) {
                names.add("thread " + thread);
            }
        }
        return String.join(", ", names);
    }

    private static String library(Class<?> type) {
        String name = type.getName();
        ClassLoader loader = type.getClassLoader();
        if (loader == null || loader.equals(ClassLoader.getPlatformClassLoader())) {
            return partOfTheJdk(name);
        }
        if (loader.equals(Callers.class.getClassLoader()) || name.startsWith("kotlin") || name.startsWith("scala.")) {
            return "";
        }
        String[] words = type.getPackageName().split("\\.", 4);
        if (words.length == 1) {
            return words[0].isEmpty() ? type.getNestHost().getName() : words[0];
        }
        String two = words[0] + "." + words[1];
        if (NO_NAMES.contains(words[1])) {
            return words[0];
        }
        return UMBRELLAS.contains(two) && words.length > 2 ? two + "." + words[2] : two;
    }

    private static String partOfTheJdk(String name) {
        if (name.startsWith("sun.nio.ch.DatagramChannelImpl")) {
            return DATAGRAM;
        }
        if (name.startsWith("jdk.internal.net.http.")) {
            return "java.net.http";
        }
        if (name.startsWith("sun.net.www.")) {
            return "java.net.URLConnection";
        }
        if (name.startsWith("com.sun.jndi.")) {
            return "javax.naming";
        }
        return name.startsWith("sun.rmi.") ? "java.rmi" : "";
    }
}
