package io.github.pqtls.interop;

import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.security.cert.CertificateException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManager;

/** One scenario on one implementation of TLS, and all that the application could observe in it. */
final class Run {
    /** A column of the differential test. */
    interface Tls {
        SSLContext context(KeyManager[] keys, TrustManager[] trust) throws Exception;
    }

    interface Action {
        void run() throws Exception;
    }

    /** What the scenarios' managers throw. */
    static final class Own extends RuntimeException {}

    static final Tls ORACLE = (keys, trust) -> {
        SSLContext context = SSLContext.getInstance("TLS", "SunJSSE");
        context.init(keys, trust, null);
        return context;
    };

    final List<String> seen = new CopyOnWriteArrayList<>();

    /** The socket or engine that the application holds. */
    volatile Object held;

    private final Tls tls;

    Run(Tls tls) {
        this.tls = tls;
    }

    boolean isOracle() {
        return tls == ORACLE;
    }

    SSLContext context() throws Exception {
        return context(null, Pki.CA.trustManagers()[0]);
    }

    SSLContext context(KeyManager keys, TrustManager trust) throws Exception {
        return tls.context(keys == null ? new KeyManager[0] : new KeyManager[] {keys}, new TrustManager[] {trust});
    }

    /** No name is looked up. */
    SSLSocket socket(SSLContext context, String host, int port) throws IOException {
        SSLSocket socket = (SSLSocket) context.getSocketFactory()
                .createSocket(new Socket(InetAddress.getLoopbackAddress(), port), host, port, true);
        socket.setSoTimeout(20_000);
        held = socket;
        return socket;
    }

    void see(String what, Callable<?> value) {
        Object result;
        try {
            result = value.call();
        } catch (Exception e) {
            result = describe(e);
        }
        seen.add(what + ": " + (result instanceof Object[] array ? Arrays.toString(array) : result));
    }

    void attempt(String what, Action action) {
        see(what, () -> {
            action.run();
            return "done";
        });
    }

    /** The exception's public type, and the first of its causes that an application looks for. Messages are our own. */
    static String describe(Throwable failure) {
        List<String> types = new ArrayList<>(List.of(publicType(failure)));
        for (Throwable cause = failure.getCause(); cause != null; cause = cause.getCause()) {
            if (cause instanceof Own || cause instanceof CertificateException || cause instanceof EOFException) {
                types.add(publicType(cause) + (cause.equals(failure.getCause()) ? "" : " further down"));
                break;
            }
        }
        return "threw " + String.join(" because of ", types);
    }

    /** Whether code that was written for the JDK's observation is served by ours. */
    static boolean serves(String ours, String jdks) {
        // For broken TLS the JDK picks among three types. Our releases have promised one for every failed handshake.
        String general = jdks.replace("SSLProtocolException", "SSLException")
                // JDK 17's engine lets a manager's exception through, and later ones wrap it.
                .replace("threw Own", "threw SSLException because of Own");
        return Stream.of(jdks, general, general.replace("threw SSLException", "threw SSLHandshakeException"))
                .anyMatch(allowed -> ours.equals(allowed) || ours.equals(allowed + " because of EOFException"));
    }

    private static String publicType(Throwable failure) {
        Class<?> type = failure.getClass();
        while (type != Own.class && !type.getName().startsWith("java")) {
            type = type.getSuperclass();
        }
        return type.getSimpleName();
    }
}
