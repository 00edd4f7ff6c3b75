package io.github.pqtls.jsse;

import io.github.pqtls.CipherPreference;
import io.github.pqtls.Handshake;
import io.github.pqtls.TlsEngine;
import io.github.pqtls.internal.config.HostPreferences;
import io.github.pqtls.internal.engine.Trait;
import io.github.pqtls.internal.policy.EngineSelection;
import io.github.pqtls.internal.policy.Policy;
import io.github.pqtls.internal.text.Dialect;
import io.github.pqtls.internal.tls.ClientIdentity;
import io.github.pqtls.internal.tls.EngineConfig;
import io.github.pqtls.internal.tls.Trust;
import io.github.pqtls.jsse.internal.Builders;
import io.github.pqtls.jsse.internal.Connections;
import io.github.pqtls.jsse.internal.ContextSpi;
import io.github.pqtls.jsse.internal.Libraries;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/**
 * An {@link SSLContext} whose connections are post-quantum or refused, for clients such as the JDK's {@code HttpClient},
 * OkHttp, Apache HttpClient, Netty and gRPC.
 *
 * <pre>{@code
 * PqSslContext tls = PqSslContext.create();
 * HttpClient http = HttpClient.newBuilder().sslContext(tls.sslContext()).build();
 * }</pre>
 *
 * <p>A refusal is an {@link javax.net.ssl.SSLHandshakeException}, and no application byte has been sent by then. The
 * certificate and the host name are always verified. It makes client connections only, and never sees a call to an
 * {@code http://} address.
 *
 * <p>Thread-safe. Share one, since it holds the session tickets. It needs no closing, and registers nothing with the JVM.
 * The garbage collector frees it, unless one of your trust or key managers refers back to it.
 */
public final class PqSslContext {
    private final SSLContext context;
    private final X509TrustManager trustManager;
    private final TlsEngine engine;

    private PqSslContext(SSLContext context, X509TrustManager trustManager, TlsEngine engine) {
        this.context = context;
        this.trustManager = trustManager;
        this.engine = engine;
    }

    /** One that requires post-quantum TLS, and trusts the JVM's trust store. */
    public static PqSslContext create() {
        return builder().build();
    }

    /** Starts one with options of your own. */
    public static Builder builder() {
        ClientJar.requireSameVersion();
        return new Builder();
    }

    /** What to give to the client. It is already initialised, and its {@code init} throws. */
    public SSLContext sslContext() {
        return context;
    }

    /** The trust manager that checks certificate chains. OkHttp asks for it beside the socket factory. */
    public X509TrustManager trustManager() {
        return trustManager;
    }

    /** The TLS library that connections use first. */
    public TlsEngine engine() {
        return engine;
    }

    /** The options. {@code null} means unset. Values are checked in {@link #build()}. */
    public static final class Builder {
        private final List<Map.Entry<String, CipherPreference>> hostPreferences = new ArrayList<>();
        private @Nullable CipherPreference cipherPreference;
        private @Nullable TlsEngine engine;
        private @Nullable Path trustedCertificates;
        private char @Nullable [] trustedCertificatesPassword;
        private TrustManager @Nullable [] trustManagers;
        private KeyManager @Nullable [] keyManagers;
        private @Nullable Boolean sessionResumption;
        private @Nullable Consumer<Handshake> handshakeListener;

        private Dialect dialect = Dialect.JAVA;

        static {
            Builders.dialects = (builder, dialect) -> builder.dialect = dialect;
        }

        private Builder() {}

        /** What is accepted from servers. Default: {@link CipherPreference#requirePostQuantum()}. */
        public Builder cipherPreference(@Nullable CipherPreference cipherPreference) {
            this.cipherPreference = cipherPreference;
            return this;
        }

        /**
         * A preference for the hosts that match a pattern, such as {@code *.vault.azure.net}. {@code *} stands for any
         * characters, dots included; case does not matter. The first matching pattern wins, and other hosts get {@link
         * #cipherPreference(CipherPreference)}.
         */
        public Builder cipherPreference(String hostPattern, CipherPreference cipherPreference) {
            hostPreferences.add(Map.entry(hostPattern, cipherPreference));
            return this;
        }

        /**
         * The TLS library: {@code BORINGSSL}, {@code JDK} or {@code BOUNCY_CASTLE}. Default: the first of them that loads
         * and can honour the options. If that one cannot reach a server, the next connection to it tries another.
         * BouncyCastle goes first if you gave an ML-DSA CA to trust. A named engine is the only one used.
         */
        public Builder engine(@Nullable TlsEngine engine) {
            this.engine = engine;
            return this;
        }

        /**
         * A file of CA certificates to trust instead of the JVM's trust store, which is the default: PEM, a PEM bundle,
         * DER, or a trust store that opens without a password. Up to 16 MiB.
         */
        public Builder trustedCertificates(@Nullable Path trustedCertificates) {
            return trustedCertificates(trustedCertificates, null);
        }

        /** The same for a JKS or PKCS#12 trust store with a password. */
        public Builder trustedCertificates(@Nullable Path trustStore, char @Nullable [] password) {
            this.trustedCertificates = trustStore;
            this.trustedCertificatesPassword = password == null ? null : password.clone();
            return this;
        }

        /**
         * Your own check of certificate chains, instead of {@link #trustedCertificates}. The host name is verified
         * whatever it decides.
         */
        public Builder trustManagers(TrustManager @Nullable ... trustManagers) {
            this.trustManagers = trustManagers == null ? null : trustManagers.clone();
            return this;
        }

        /** The client certificate for mutual TLS. The manager is asked at each full handshake. Default: none. */
        public Builder keyManagers(KeyManager @Nullable ... keyManagers) {
            this.keyManagers = keyManagers == null ? null : keyManagers.clone();
            return this;
        }

        /**
         * Whether to resume TLS 1.3 sessions. It saves the certificate check, and repeats the key exchange. BouncyCastle
         * cannot, so with {@code true} it only stands in for another engine. Default: on where the engine can.
         */
        public Builder sessionResumption(@Nullable Boolean sessionResumption) {
            this.sessionResumption = sessionResumption;
            return this;
        }

        /**
         * Called for each accepted handshake, before its connection carries data. It runs on the client's own thread,
         * which may be an event loop, so it should not block. Whatever it throws is logged, and breaks nothing.
         */
        public Builder handshakeListener(@Nullable Consumer<Handshake> handshakeListener) {
            this.handshakeListener = handshakeListener;
            return this;
        }

        /** Throws {@link IllegalArgumentException} for an option that is not valid, or that no engine can honour. */
        public PqSslContext build() {
            HostPreferences preferences = new HostPreferences(
                    hostPreferences,
                    Objects.requireNonNullElse(cipherPreference, CipherPreference.requirePostQuantum()),
                    dialect);
            Trust trust = trust().in(dialect);
            EngineConfig needed = new EngineConfig(
                    preferences.all(),
                    trust,
                    ClientIdentity.from(keyManagers, "keyManagers"),
                    Boolean.TRUE.equals(sessionResumption));
            // A failed handshake costs a call here, so where ML-DSA is expected the engine that has it goes first.
            boolean expectsMlDsa = (trustedCertificates != null || trustManagers != null) && trust.hasMlDsaCa();
            EngineSelection engines = new EngineSelection(engine, needed, false, expectsMlDsa ? Trait.ML_DSA : null);
            Connections connections = new Connections(
                    new Policy(preferences, engines, handshakeListener),
                    new Libraries(engines.first(), needed.withResumption(!Boolean.FALSE.equals(sessionResumption))));
            return new PqSslContext(
                    ContextSpi.contextOver(connections),
                    trust.manager(),
                    engines.first().name());
        }

        private Trust trust() {
            if (trustManagers == null) {
                return trustedCertificates == null
                        ? Trust.fromJvm()
                        : Trust.fromFile(trustedCertificates, trustedCertificatesPassword);
            }
            if (trustedCertificates != null) {
                throw new IllegalArgumentException(
                        "Both trustedCertificates and trustManagers are set. Keep one of them.");
            }
            return Trust.fromManagers(trustManagers, "trustManagers");
        }
    }
}
