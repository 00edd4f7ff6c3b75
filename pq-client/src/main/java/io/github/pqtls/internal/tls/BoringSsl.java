package io.github.pqtls.internal.tls;

import io.github.pqtls.internal.gate.HandshakeException;
import io.github.pqtls.internal.gate.Reason;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.X509KeyManager;
import shaded.pqtls.io.netty.buffer.ByteBufAllocator;
import shaded.pqtls.io.netty.handler.ssl.ApplicationProtocolConfig;
import shaded.pqtls.io.netty.handler.ssl.OpenSsl;
import shaded.pqtls.io.netty.handler.ssl.OpenSslContextOption;
import shaded.pqtls.io.netty.handler.ssl.OpenSslX509KeyManagerFactory;
import shaded.pqtls.io.netty.handler.ssl.ReferenceCountedOpenSslContext;
import shaded.pqtls.io.netty.handler.ssl.ReferenceCountedOpenSslEngine;
import shaded.pqtls.io.netty.handler.ssl.SslContextBuilder;
import shaded.pqtls.io.netty.handler.ssl.SslProvider;
import shaded.pqtls.io.netty.internal.tcnative.SSL;
import shaded.pqtls.io.netty.util.ReferenceCountUtil;
import shaded.pqtls.io.netty.util.internal.PlatformDependent;

/** BoringSSL, through our own copy of netty-tcnative. */
public final class BoringSsl implements TlsProvider {
    /** Netty would derive SNI from a name with a dot, and could not be told to leave it out. */
    private static final String ANY_HOST = "server";

    /** What certificates may be signed with. The JDK checks those, so it is more than BoringSSL itself can. */
    private static final List<String> OWN_SIGNATURES = List.of(
            "SHA256withECDSA",
            "SHA384withECDSA",
            "SHA512withECDSA",
            "Ed25519",
            "Ed448",
            "RSASSA-PSS",
            "SHA256withRSA",
            "SHA384withRSA",
            "SHA512withRSA",
            "SHA224withECDSA",
            "SHA224withRSA",
            "SHA1withECDSA",
            "SHA1withRSA");

    private final ReferenceCountedOpenSslContext context;
    private boolean closed;

    public BoringSsl(Setup setup) throws IOException, GeneralSecurityException {
        this.context = context(setup);
    }

    /** Throws if the native library is missing, or cannot be unpacked. */
    public static void checkLoads() {
        // Netty would search the system too, and JDK 24 warns of that even where there is no native code.
        String platform = PlatformDependent.normalizedOs() + "_" + PlatformDependent.normalizedArch();
        String file = System.mapLibraryName("shaded_pqtls_netty_tcnative_" + platform);
        if (OpenSsl.class.getClassLoader().getResource("META-INF/native/" + file.replace(".dylib", ".jnilib"))
                == null) {
            throw new UnsupportedOperationException("the class path has no native library for " + platform);
        }
        // Joined, because a build that relocates the package would rewrite a constant too.
        if (!OpenSsl.class.getName().startsWith(String.join(".", "shaded", "pqtls", "")) && !OpenSsl.isAvailable()) {
            throw new UnsupportedOperationException(
                    "your build has relocated the package shaded.pqtls, so it cannot find its native library. Leave that package out of the relocations");
        }
        OpenSsl.ensureAvailability();
    }

    @Override
    public SSLEngine newEngine(Target target, int ticketKey) throws SSLException {
        SSLEngine engine;
        // Each SSLEngine keeps its native context alive, but must not be made from one that is being freed.
        synchronized (this) {
            if (closed) {
                throw new SSLException("the client is closed");
            }
            engine = context.newEngine(ByteBufAllocator.DEFAULT, ANY_HOST, ticketKey);
        }
        try {
            // Netty allows one renegotiation, which the gate would not see.
            SSL.setRenegotiateMode(((ReferenceCountedOpenSslEngine) engine).sslPointer(), SSL.SSL_RENEGOTIATE_NEVER);
        } catch (Exception e) {
            ReferenceCountUtil.release(engine);
            throw new SSLException(e);
        }
        SSLParameters parameters = target.parameters();
        // Netty throws if it is given any.
        parameters.setAlgorithmConstraints(null);
        engine.setSSLParameters(parameters);
        return new ConformingEngine(new StagedEngine(engine));
    }

    /** Netty's own account leaves out some of the server's signatures, and has the protocol only at the end. */
    @Override
    public Progress progress(SSLEngine library) {
        long ssl = ((ReferenceCountedOpenSslEngine) library).sslPointer();
        List<String> servers = Stream.ofNullable(SSL.getSigAlgs(ssl))
                .flatMap(Stream::of)
                .filter(Objects::nonNull)
                .map(ClientHellos::jcaName)
                .distinct()
                .toList();
        return new Progress(
                OWN_SIGNATURES, servers, List.of(), Objects.requireNonNullElse(SSL.getAlpnSelected(ssl), ""));
    }

    @Override
    public void free(SSLEngine engine) {
        ReferenceCountUtil.release(((StagedEngine) ((ConformingEngine) engine).delegate).delegate);
    }

    @Override
    public synchronized void close() {
        if (!closed) {
            closed = true;
            context.release();
        }
    }

    private static ReferenceCountedOpenSslContext context(Setup setup) throws IOException, GeneralSecurityException {
        EngineConfig config = setup.config();
        List<String> applicationProtocols = setup.applicationProtocols();
        ClientIdentity identity = config.identity();
        SslContextBuilder builder = SslContextBuilder.forClient()
                .sslProvider(SslProvider.OPENSSL_REFCNT)
                .protocols(ClientHellos.protocols(setup.preference()))
                // The TLS 1.3 suites must be listed too, or Netty turns that version off.
                .ciphers(ClientHellos.SUITES)
                .trustManager(new VerifyingTrustManager(config.trust()))
                .endpointIdentificationAlgorithm("HTTPS")
                .option(OpenSslContextOption.GROUPS, ClientHellos.names(setup.offer()))
                .sessionCacheSize(Sessions.MOST_KEPT)
                // A handshake has a thread of its own, and needs no tasks. But Netty signs only within one.
                .option(OpenSslContextOption.USE_TASKS, identity != null)
                .keyManager(new EngineKeyManager(identity, false, BoringSsl::usable));
        if (!applicationProtocols.isEmpty()) {
            builder.applicationProtocolConfig(new ApplicationProtocolConfig(
                    ApplicationProtocolConfig.Protocol.ALPN,
                    ApplicationProtocolConfig.SelectorFailureBehavior.NO_ADVERTISE,
                    ApplicationProtocolConfig.SelectedListenerFailureBehavior.ACCEPT,
                    applicationProtocols));
        }
        if (identity != null) {
            builder.option(OpenSslContextOption.PRIVATE_KEY_METHOD, new OpaqueKeySigner());
        }
        ReferenceCountedOpenSslContext context = (ReferenceCountedOpenSslContext) builder.build();
        context.sessionContext().setSessionCacheEnabled(config.resumption());
        return context;
    }

    /** The keys at the start chose this engine, but a renewal may bring any kind. */
    private static ClientIdentity.Key usable(ClientIdentity.Key key) {
        if (key.isCommon() || key.isExportableEd25519()) {
            return key.exportable() ? key : keyless(key);
        }
        HandshakeException failure = new HandshakeException(new Reason(
                Reason.Kind.BROKEN,
                "BoringSSL cannot sign with the client's " + key,
                "Give the client an RSA or EC key, or use another engine"));
        Objects.requireNonNull(Consultation.current()).failure = failure;
        throw new IllegalStateException(failure);
    }

    /** With the stand-in for a key that tells Netty to ask the {@link OpaqueKeySigner}. Only its factory can make one. */
    private static ClientIdentity.Key keyless(ClientIdentity.Key key) {
        try {
            X509KeyManager manager = (X509KeyManager)
                    OpenSslX509KeyManagerFactory.newKeyless(key.chain().toArray(X509Certificate[]::new))
                            .getKeyManagers()[0];
            return key.as(manager.getPrivateKey("key"), key.chain());
        } catch (IOException | GeneralSecurityException e) {
            throw new IllegalStateException("BoringSSL cannot use the " + key + ".", e);
        }
    }
}
