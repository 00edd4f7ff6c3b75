package io.github.pqtls.support;

import io.github.pqtls.testkit.TestCertificate;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.Certificate;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.function.Supplier;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.X509KeyManager;

/** Key managers. */
public final class Keys {
    private Keys() {}

    /** The JDK's default one, which is the only kind that every engine takes. */
    public static KeyManager[] ofTheJdk(TestCertificate certificate) {
        return ofTheJdk(certificate.privateKey(), certificate.chain());
    }

    static KeyManager[] ofTheJdk(PrivateKey key, List<X509Certificate> chain) {
        try {
            KeyStore store = KeyStore.getInstance("JKS");
            store.load(null, null);
            store.setKeyEntry("key", key, new char[0], chain.toArray(Certificate[]::new));
            KeyManagerFactory factory = KeyManagerFactory.getInstance("SunX509");
            factory.init(store, new char[0]);
            return factory.getKeyManagers();
        } catch (GeneralSecurityException | IOException e) {
            throw new IllegalStateException(e);
        }
    }

    /** One that passes each call to whichever manager is current, as those that reload a file do. */
    public static KeyManager[] following(Supplier<KeyManager[]> current) {
        return new KeyManager[] {
            (KeyManager) Proxy.newProxyInstance(
                    null,
                    new Class<?>[] {X509KeyManager.class},
                    (self, method, arguments) -> method.invoke(current.get()[0], arguments))
        };
    }
}
