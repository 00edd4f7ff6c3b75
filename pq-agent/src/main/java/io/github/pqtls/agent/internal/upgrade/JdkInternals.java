package io.github.pqtls.agent.internal.upgrade;

import io.github.pqtls.agent.internal.hook.Internals;
import java.lang.reflect.Method;
import java.net.InetAddress;
import java.security.SecureRandom;
import javax.net.ssl.SSLContextSpi;
import javax.net.ssl.X509ExtendedKeyManager;
import javax.net.ssl.X509ExtendedTrustManager;

/**
 * Reads what SunJSSE made of a context's settings: its default trust store and keys, and the checks that it adds to a plain
 * trust manager. Using those very objects is what keeps the application's decisions exactly its own.
 */
final class JdkInternals {
    private static final Method TRUST = method("SSLContextImpl", "getX509TrustManager");
    private static final Method KEYS = method("SSLContextImpl", "getX509KeyManager");
    private static final Method RANDOM = method("SSLContextImpl", "getSecureRandom");
    private static final Method SUITE = method("CipherSuite", "nameOf", int.class);

    private static final Object ADDRESSES = Internals.call(
            Internals.method(Internals.type("jdk.internal.access.SharedSecrets"), "getJavaNetInetAddressAccess"), null);
    private static final Method NAME = Internals.method(
            Internals.type("jdk.internal.access.JavaNetInetAddressAccess"), "getOriginalHostName", InetAddress.class);

    private JdkInternals() {}

    static X509ExtendedTrustManager trust(SSLContextSpi context) {
        return (X509ExtendedTrustManager) Internals.call(TRUST, context);
    }

    static X509ExtendedKeyManager keys(SSLContextSpi context) {
        return (X509ExtendedKeyManager) Internals.call(KEYS, context);
    }

    static SecureRandom random(SSLContextSpi context) {
        return (SecureRandom) Internals.call(RANDOM, context);
    }

    /** An address remembers a reverse look-up as its name, and the JDK does not trust that unless it is told to. */
    static String nameOf(InetAddress address) {
        String name = (String) Internals.invoke(NAME, ADDRESSES, address);
        if (name != null && !name.isEmpty()) {
            return name;
        }
        return Boolean.getBoolean("jdk.tls.trustNameService") ? address.getHostName() : address.getHostAddress();
    }

    static String suiteName(int suite) {
        return (String) Internals.call(SUITE, null, suite);
    }

    private static Method method(String type, String name, Class<?>... parameters) {
        Method method = Internals.method(Internals.type("sun.security.ssl." + type), name, parameters);
        method.setAccessible(true);
        return method;
    }
}
