package io.github.pqtls.spring.internal;

import io.github.pqtls.internal.tls.ChangingTrust;
import io.github.pqtls.internal.tls.Trust;
import java.net.Socket;
import java.security.Principal;
import java.security.PrivateKey;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.stream.Stream;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.X509ExtendedKeyManager;
import javax.net.ssl.X509ExtendedTrustManager;
import javax.net.ssl.X509KeyManager;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.SslManagerBundle;
import org.springframework.context.ApplicationContext;

/** The managers of an SSL bundle for one client. They pass each call on to those of the bundle as it was last loaded. */
final class FollowedBundle {
    /** Whose CAs are trusted, as {@code pqtls.ssl-bundle-trust} says. */
    enum Cas {
        BUNDLE,
        JVM,
        BOTH
    }

    /** Weak, since nobody tells the starter that a client is gone. */
    private static final Set<FollowedBundle> ALL = Collections.newSetFromMap(new WeakHashMap<>());

    private static final SslManagerBundle EMPTY = SslManagerBundle.from(null, null);

    private final String name;
    private final Cas cas;
    private volatile X509KeyManager keys;
    private volatile X509TrustManager trust;
    private volatile int version;

    /** Null for a client that was built while the imports loaded, until its application has a context. */
    private @Nullable ApplicationContext owner;

    FollowedBundle(String name, Cas cas, SslBundle first, @Nullable ApplicationContext owner) {
        this.name = name;
        this.cas = cas;
        this.owner = owner;
        this.keys = keysOf(first);
        this.trust = trustOf(first, cas);
        synchronized (ALL) {
            ALL.add(this);
        }
    }

    static void adoptEarlyOnes(ApplicationContext context) {
        synchronized (ALL) {
            ALL.stream().filter(followed -> followed.owner == null).forEach(followed -> followed.owner = context);
        }
    }

    /** Throws, and changes nothing, if the bundle cannot be loaded. */
    @SuppressWarnings("NonAtomicVolatileUpdate") // Only under the lock.
    static void update(ApplicationContext context, String name, SslBundle bundle) {
        X509KeyManager keys = keysOf(bundle);
        KeyPairs.check(keys);
        X509TrustManager own = trustOf(bundle, Cas.BUNDLE);
        synchronized (ALL) {
            for (FollowedBundle followed : ALL) {
                if (context.equals(followed.owner) && followed.name.equals(name)) {
                    followed.trust = followed.cas == Cas.BOTH ? trustOf(bundle, Cas.BOTH) : own;
                    followed.keys = keys;
                    followed.version++;
                }
            }
        }
    }

    /** A bundle that code has made may have no manager for the store that it lacks. */
    private static X509KeyManager keysOf(SslBundle bundle) {
        SslManagerBundle managers = bundle.getStores().getKeyStore() == null ? EMPTY : bundle.getManagers();
        return Stream.of(managers.getKeyManagers())
                .filter(X509KeyManager.class::isInstance)
                .map(X509KeyManager.class::cast)
                .findFirst()
                .orElseThrow(() -> new IllegalStateException("it has no X509KeyManager"));
    }

    private static X509TrustManager trustOf(SslBundle bundle, Cas cas) {
        if (cas == Cas.JVM || bundle.getStores().getTrustStore() == null) {
            return Trust.anchoredAt(List.of());
        }
        X509TrustManager own = Trust.fromManagers(bundle.getManagers().getTrustManagers(), "The bundle")
                .manager();
        return cas == Cas.BUNDLE
                ? own
                : Trust.anchoredAt(Stream.of(own, Trust.fromJvm().manager())
                        .flatMap(manager -> Stream.of(manager.getAcceptedIssuers()))
                        .toList());
    }

    final class Keys extends X509ExtendedKeyManager {
        @Override
        public @Nullable String chooseClientAlias(String[] types, Principal[] issuers, Socket socket) {
            return keys.chooseClientAlias(types, issuers, socket);
        }

        @Override
        public @Nullable String chooseEngineClientAlias(String[] types, Principal[] issuers, SSLEngine engine) {
            X509KeyManager now = keys;
            return now instanceof X509ExtendedKeyManager extended
                    ? extended.chooseEngineClientAlias(types, issuers, engine)
                    : now.chooseClientAlias(types, issuers, null);
        }

        @Override
        public X509Certificate @Nullable [] getCertificateChain(String alias) {
            return keys.getCertificateChain(alias);
        }

        @Override
        public @Nullable PrivateKey getPrivateKey(String alias) {
            return keys.getPrivateKey(alias);
        }

        @Override
        public String @Nullable [] getClientAliases(String type, Principal[] issuers) {
            return keys.getClientAliases(type, issuers);
        }

        @Override
        public String @Nullable [] getServerAliases(String type, Principal[] issuers) {
            return keys.getServerAliases(type, issuers);
        }

        @Override
        public @Nullable String chooseServerAlias(String type, Principal[] issuers, Socket socket) {
            return keys.chooseServerAlias(type, issuers, socket);
        }
    }

    final class Authorities extends X509ExtendedTrustManager implements ChangingTrust {
        @Override
        public int version() {
            return version;
        }

        @Override
        public String remedy() {
            return cas == Cas.BOTH
                    ? "If that CA is yours, add it to the trust store of the SSL bundle \"" + name + "\""
                    : "Only the CAs of the SSL bundle \"" + name
                            + "\" are trusted. Add that CA to its trust store, or set " + BoundSettings.SSL_BUNDLE_TRUST
                            + "=both to trust the JVM's CAs too";
        }

        @Override
        public X509Certificate[] getAcceptedIssuers() {
            return trust.getAcceptedIssuers();
        }

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String type) throws CertificateException {
            trust.checkServerTrusted(chain, type);
        }

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String type, Socket socket)
                throws CertificateException {
            if (trust instanceof X509ExtendedTrustManager extended) {
                extended.checkServerTrusted(chain, type, socket);
            } else {
                trust.checkServerTrusted(chain, type);
            }
        }

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String type, SSLEngine engine)
                throws CertificateException {
            if (trust instanceof X509ExtendedTrustManager extended) {
                extended.checkServerTrusted(chain, type, engine);
            } else {
                trust.checkServerTrusted(chain, type);
            }
        }

        @Override
        public void checkClientTrusted(X509Certificate[] chain, String type) throws CertificateException {
            throw new CertificateException("It checks servers only.");
        }

        @Override
        public void checkClientTrusted(X509Certificate[] chain, String type, Socket socket)
                throws CertificateException {
            throw new CertificateException("It checks servers only.");
        }

        @Override
        public void checkClientTrusted(X509Certificate[] chain, String type, SSLEngine engine)
                throws CertificateException {
            throw new CertificateException("It checks servers only.");
        }
    }
}
