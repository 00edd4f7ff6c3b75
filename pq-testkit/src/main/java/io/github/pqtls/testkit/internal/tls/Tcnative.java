package io.github.pqtls.testkit.internal.tls;

import shaded.pqtls.io.netty.internal.tcnative.Library;
import shaded.pqtls.io.netty.util.internal.NativeLibraryLoader;
import shaded.pqtls.io.netty.util.internal.PlatformDependent;

/** BoringSSL's native code, which Netty's TLS classes cannot find under the name that pq-boringssl gives it. */
public final class Tcnative {
    private Tcnative() {}

    /** Must come before any use of those classes. A client in this JVM may have loaded it, under the same lock. */
    @SuppressWarnings("LockOnNonEnclosingClassLiteral") // The client and the testkit share only that class.
    public static void load() {
        synchronized (Library.class) {
            try {
                try {
                    Library.initialize();
                } catch (UnsatisfiedLinkError notLoaded) {
                    NativeLibraryLoader.load(
                            "netty_tcnative_once_" + PlatformDependent.normalizedOs() + "_"
                                    + PlatformDependent.normalizedArch(),
                            Library.class.getClassLoader());
                    Library.initialize();
                }
            } catch (Exception | UnsatisfiedLinkError e) {
                throw new IllegalStateException(
                        "The test endpoint needs io.github.pqtls:pq-boringssl, which does not load here: " + e, e);
            }
        }
    }
}
