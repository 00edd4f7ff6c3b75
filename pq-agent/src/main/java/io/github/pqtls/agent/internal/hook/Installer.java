package io.github.pqtls.agent.internal.hook;

import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Hooks classes as they load, and says so wherever it cannot. */
public final class Installer implements ClassFileTransformer {
    /** Without these nothing is seen, so they are placed at once. The others wait until their classes are needed. */
    private static final Set<Hook> ESSENTIAL = EnumSet.range(Hook.CONNECT, Hook.CLOSE);

    /** The JDK's other ways to a socket: JDK 17's old implementation, and the asynchronous channels of Windows. */
    private static final Set<String> BYPASSES =
            Set.of("java/net/PlainSocketImpl", "sun/nio/ch/WindowsAsynchronousSocketChannelImpl");

    private final Watch watch;
    private final boolean ofTheJdk;
    private final Set<Hook> placed = ConcurrentHashMap.newKeySet();

    Installer(Watch watch, boolean ofTheJdk) {
        this.watch = watch;
        this.ofTheJdk = ofTheJdk;
    }

    public static void install(Instrumentation instrumentation, Watch watch, Sockets sockets, Runnable upgrade)
            throws ClassNotFoundException {
        Hooks.activate(watch, sockets, upgrade);
        // A transformer that had to load a class of its own would be asked about that class in turn.
        var unused = Hook.of("", true);
        Installer jdk = new Installer(watch, true);
        instrumentation.addTransformer(jdk, true);
        // This one adds a field, which the JVM allows only when a class first loads.
        instrumentation.addTransformer(new Installer(watch, false), false);
        jdk.catchUp(instrumentation);
        for (Hook hook : ESSENTIAL) {
            Class.forName(hook.owner.replace('/', '.'), false, null);
            if (!jdk.placed.contains(hook)) {
                watch.unhooked("this JDK", "there is no place for the hook " + hook);
            }
        }
        if (Runtime.version().feature() == 17
                && !System.getProperty("jdk.net.usePlainSocketImpl", "false").equalsIgnoreCase("false")) {
            watch.unhooked("java.net.Socket", "jdk.net.usePlainSocketImpl is set; remove it");
        }
    }

    /** The JVM itself, or an agent before ours, may have loaded some of the classes. */
    private void catchUp(Instrumentation instrumentation) {
        List<Class<?>> loaded = new ArrayList<>();
        for (Class<?> type : instrumentation.getAllLoadedClasses()) {
            boolean boot = type.getClassLoader() == null;
            String name = type.getName();
            if ((boot && !name.startsWith("sun.") && !name.startsWith("javax.net."))
                    || Hook.of(name.replace('.', '/'), boot).isEmpty()) {
                continue;
            }
            if (boot) {
                loaded.add(type);
            } else {
                watch.unhooked(name, "another agent loaded it; name pq-agent first");
            }
        }
        try {
            instrumentation.retransformClasses(loaded.toArray(new Class<?>[0]));
        } catch (UnmodifiableClassException e) {
            watch.unhooked("this JDK", e.toString());
        }
    }

    @Override
    public byte @Nullable [] transform(
            @Nullable ClassLoader loader,
            @Nullable String name,
            @Nullable Class<?> redefined,
            @Nullable ProtectionDomain domain,
            byte[] code) {
        if (name == null || (ofTheJdk && loader != null) || (!ofTheJdk && name.startsWith("java"))) {
            return null;
        }
        Set<Hook> wanted = Hook.of(name, ofTheJdk);
        boolean bypass = ofTheJdk && BYPASSES.contains(name);
        String problem = bypass ? "they go round the hooks" : null;
        if (!wanted.isEmpty()) {
            try {
                Set<Hook> found = EnumSet.noneOf(Hook.class);
                byte[] woven = Weaver.weave(code, name, wanted, found);
                placed.addAll(found);
                wanted.removeAll(found);
                // Those are checked when all their possible places have loaded.
                wanted.removeAll(ESSENTIAL);
                if (wanted.isEmpty()) {
                    return woven;
                }
                problem = "there is no place for the hook " + wanted.iterator().next();
            } catch (RuntimeException | LinkageError e) {
                problem = e.toString();
            }
        }
        if (problem == null) {
            return null;
        }
        watch.unhooked(name.replace('/', '.'), problem);
        // The JVM ignores what a transformer throws, but will not load a class without content.
        return watch.policy.refuses() && (bypass || !ofTheJdk) ? new byte[1] : null;
    }
}
