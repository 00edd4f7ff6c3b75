package io.github.pqtls.internal.tls;

import shaded.pqtls.io.netty.internal.tcnative.Library;
import shaded.pqtls.io.netty.util.internal.NativeLibraryLoader;
import shaded.pqtls.io.netty.util.internal.PlatformDependent;

/** Loads BoringSSL's native code. */
public final class BoringSslLibrary {
    private BoringSslLibrary() {}

    /** Throws if the native library is missing, or cannot be unpacked. */
    @SuppressWarnings("LockOnNonEnclosingClassLiteral") // The client and the testkit share only that class.
    public static void load() {
        // Netty's own TLS classes do not know this name, so they cannot load a second copy. The testkit uses them.
        String name =
                "netty_tcnative_once_" + PlatformDependent.normalizedOs() + "_" + PlatformDependent.normalizedArch();
        ClassLoader loader = Library.class.getClassLoader();
        // Netty would search the system too, and JDK 24 warns of that even where there is no native code.
        String file = System.mapLibraryName("shaded_pqtls_" + name).replace(".dylib", ".jnilib");
        if (loader.getResource("META-INF/native/" + file) == null) {
            throw new UnsupportedOperationException("the class path has no native library for "
                    + PlatformDependent.normalizedOs() + "_" + PlatformDependent.normalizedArch());
        }
        // Joined, because a build that relocates the package would rewrite a constant too.
        if (!Library.class.getName().startsWith(String.join(".", "shaded", "pqtls", ""))) {
            throw new UnsupportedOperationException(
                    "your build has relocated the package shaded.pqtls, so it cannot find its native library. Leave that package out of the relocations");
        }
        synchronized (Library.class) {
            try {
                start();
            } catch (UnsatisfiedLinkError notLoaded) {
                NativeLibraryLoader.load(name, loader);
                start();
            }
        }
    }

    private static void start() {
        try {
            Library.initialize();
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }
}
