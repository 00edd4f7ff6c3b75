package io.github.pqtls.spring.internal;

import io.github.pqtls.internal.text.Text;
import io.github.pqtls.internal.tls.ChangingTrust;
import io.github.pqtls.internal.tls.Trust;
import java.net.Socket;
import java.security.Principal;
import java.security.PrivateKey;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.X509ExtendedKeyManager;
import javax.net.ssl.X509ExtendedTrustManager;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import org.springframework.boot.ssl.SslBundle;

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

    private record Loaded(X509ExtendedKeyManager keys, X509ExtendedTrustManager trust, int version) {}

    private final String name;
    private final Cas cas;
    private final Supplier<SslBundle> source;
    private volatile Loaded loaded;

    /** The supplier is asked again after each update. */
    FollowedBundle(String name, Cas cas, SslBundle first, Supplier<SslBundle> source) {
        this.name = name;
        this.cas = cas;
        this.source = source;
        this.loaded = load(first, cas, 0);
        synchronized (ALL) {
            ALL.add(this);
        }
    }

    /** Each reads its own source, so another application's bundle of the same name cannot reach it. */
    static void reloadAll(String name) {
        List<FollowedBundle> all;
        synchronized (ALL) {
            all = List.copyOf(ALL);
        }
        List<String> failures = new ArrayList<>();
        for (FollowedBundle followed : all) {
            try {
                if (followed.name.equals(name)) {
                    followed.reload();
                }
            } catch (RuntimeException e) {
                failures.add(Text.reason(e));
            }
        }
        failures.stream()
                .distinct()
                .forEach(reason -> LoggerFactory.getLogger(FollowedBundle.class)
                        .warn(
                                "The SSL bundle \"{}\" has changed and cannot be loaded: {}. Its last keys and CAs stay in use.",
                                name,
                                reason));
    }

    private synchronized void reload() {
        loaded = load(source.get(), cas, loaded.version + 1);
    }

    private static Loaded load(SslBundle bundle, Cas cas, int version) {
        X509ExtendedTrustManager trust = (X509ExtendedTrustManager)
                Trust.fromManagers(bundle.getManagers().getTrustManagers(), "The bundle")
                        .manager();
        if (cas == Cas.BOTH) {
            trust = Trust.anchoredAt(Stream.of(trust, Trust.fromJvm().manager())
                    .flatMap(manager -> Stream.of(manager.getAcceptedIssuers()))
                    .toList());
        }
        return new Loaded((X509ExtendedKeyManager) bundle.getManagers().getKeyManagers()[0], trust, version);
    }

    final class Keys extends X509ExtendedKeyManager {
        @Override
        public @Nullable String chooseClientAlias(String[] types, Principal[] issuers, Socket socket) {
            return loaded.keys.chooseClientAlias(types, issuers, socket);
        }

        @Override
        public @Nullable String chooseEngineClientAlias(String[] types, Principal[] issuers, SSLEngine engine) {
            return loaded.keys.chooseEngineClientAlias(types, issuers, engine);
        }

        @Override
        public X509Certificate @Nullable [] getCertificateChain(String alias) {
            return loaded.keys.getCertificateChain(alias);
        }

        @Override
        public @Nullable PrivateKey getPrivateKey(String alias) {
            return loaded.keys.getPrivateKey(alias);
        }

        @Override
        public String @Nullable [] getClientAliases(String type, Principal[] issuers) {
            return loaded.keys.getClientAliases(type, issuers);
        }

        @Override
        public String @Nullable [] getServerAliases(String type, Principal[] issuers) {
            return loaded.keys.getServerAliases(type, issuers);
        }

        @Override
        public @Nullable String chooseServerAlias(String type, Principal[] issuers, Socket socket) {
            return loaded.keys.chooseServerAlias(type, issuers, socket);
        }
    }

    final class Authorities extends X509ExtendedTrustManager implements ChangingTrust {
        @Override
        public int version() {
            return loaded.version;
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
            return loaded.trust.getAcceptedIssuers();
        }

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String type) throws CertificateException {
            loaded.trust.checkServerTrusted(chain, type);
        }

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String type, Socket socket)
                throws CertificateException {
            loaded.trust.checkServerTrusted(chain, type, socket);
        }

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String type, SSLEngine engine)
                throws CertificateException {
            loaded.trust.checkServerTrusted(chain, type, engine);
        }

        @Override
        public void checkClientTrusted(X509Certificate[] chain, String type) throws CertificateException {
            loaded.trust.checkClientTrusted(chain, type);
        }

        @Override
        public void checkClientTrusted(X509Certificate[] chain, String type, Socket socket)
                throws CertificateException {
            loaded.trust.checkClientTrusted(chain, type, socket);
        }

        @Override
        public void checkClientTrusted(X509Certificate[] chain, String type, SSLEngine engine)
                throws CertificateException {
            loaded.trust.checkClientTrusted(chain, type, engine);
        }
    }
}
