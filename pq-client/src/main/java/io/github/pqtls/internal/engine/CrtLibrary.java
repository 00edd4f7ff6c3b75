package io.github.pqtls.internal.engine;

import java.util.List;
import software.amazon.awssdk.crt.CRT;
import software.amazon.awssdk.crt.CrtRuntimeException;
import software.amazon.awssdk.crt.http.HttpStreamBase;
import software.amazon.awssdk.crt.io.SocketOptions;

/** Whether the CRT can be used. It is apart from the descriptor, which must load without it. */
public final class CrtLibrary {
    private CrtLibrary() {}

    /** Throws if the library is missing, too old, or does not use s2n-tls here. */
    static void checkLoads() {
        if (!System.getProperty("os.name", "").startsWith("Linux")) {
            throw new UnsupportedOperationException("the CRT uses s2n-tls on Linux only");
        }
        try {
            var unused = List.of(
                    HttpStreamBase.class.getMethod("writeData", byte[].class, boolean.class),
                    SocketOptions.class.getField("tcpNoDelay"),
                    CRT.class.getMethod("checkLoaded"));
        } catch (NoSuchMethodException | NoSuchFieldException e) {
            throw new UnsupportedOperationException("the aws-crt on the class path is older than 0.50.0");
        }
        CRT.checkLoaded();
    }

    /** False once its shutdown hook has taken it out of the JVM. While the JVM is shutting down, a yes holds for good. */
    static boolean canStart() {
        try {
            CRT.acquireShutdownRef();
        } catch (CrtRuntimeException left) {
            return false;
        }
        if (!shuttingDown()) {
            CRT.releaseShutdownRef();
        }
        return true;
    }

    public static boolean shuttingDown() {
        try {
            Runtime.getRuntime().removeShutdownHook(Thread.currentThread());
            return false;
        } catch (IllegalStateException inProgress) {
            return true;
        }
    }
}
