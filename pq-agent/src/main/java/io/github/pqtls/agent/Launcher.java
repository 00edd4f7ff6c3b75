package io.github.pqtls.agent;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.instrument.Instrumentation;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/** The only class of the agent that the application's class loader loads. It is the loader of all the others. */
public final class Launcher extends ClassLoader {
    /** From sysexits.h, as in the command. */
    public static final int USAGE = 64;

    private static final String LIBRARIES = "META-INF/pq-agent/";

    static {
        registerAsParallelCapable();
    }

    private final ZipFile jar;

    private Launcher(ZipFile jar) {
        super("pq-agent", getPlatformClassLoader());
        this.jar = jar;
    }

    @SuppressWarnings("removal")
    public static void premain(@Nullable String argument, Instrumentation instrumentation) throws Exception {
        if (System.getSecurityManager() != null) {
            System.err.println(
                    "pq-agent: The agent cannot run under a security manager. Remove one of the two. The JVM was stopped.");
            System.exit(USAGE);
        }
        File jar = new File(Launcher.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
        new Launcher(new ZipFile(jar))
                .loadClass("io.github.pqtls.agent.internal.Start")
                .getMethod("run", String.class, Instrumentation.class)
                .invoke(null, argument, instrumentation);
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        String path = name.replace('.', '/');
        try (InputStream in = getResourceAsStream(path + (isOwn(path) ? ".class" : ".classdata"))) {
            if (in == null) {
                throw new ClassNotFoundException(name);
            }
            byte[] code = in.readAllBytes();
            return defineClass(name, code, 0, code.length);
        } catch (IOException e) {
            throw new ClassNotFoundException(name, e);
        }
    }

    /** Asking the parent first would cost an exception for each class, at the start of every JVM. */
    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (!name.startsWith("io.github.pqtls.")
                && !name.startsWith("org.objectweb.")
                && !name.startsWith("org.bouncycastle.")) {
            return super.loadClass(name, resolve);
        }
        synchronized (getClassLoadingLock(name)) {
            Class<?> loaded = findLoadedClass(name);
            return loaded != null ? loaded : findClass(name);
        }
    }

    @Override
    public @Nullable InputStream getResourceAsStream(String name) {
        ZipEntry entry = jar.getEntry(isOwn(name) ? name : LIBRARIES + name);
        try {
            return entry == null ? null : jar.getInputStream(entry);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static boolean isOwn(String path) {
        return path.startsWith("io/github/pqtls/agent/") || path.startsWith("java/");
    }
}
