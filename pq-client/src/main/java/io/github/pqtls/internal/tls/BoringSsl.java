package io.github.pqtls.internal.tls;

import io.github.pqtls.CipherPreference;
import io.github.pqtls.NamedGroup;
import io.github.pqtls.TlsEngine;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.cert.X509Certificate;
import java.util.List;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;
import shaded.pqtls.io.netty.buffer.ByteBufAllocator;
import shaded.pqtls.io.netty.handler.ssl.ApplicationProtocolConfig;
import shaded.pqtls.io.netty.handler.ssl.OpenSsl;
import shaded.pqtls.io.netty.handler.ssl.OpenSslContextOption;
import shaded.pqtls.io.netty.handler.ssl.OpenSslX509KeyManagerFactory;
import shaded.pqtls.io.netty.handler.ssl.ReferenceCountedOpenSslContext;
import shaded.pqtls.io.netty.handler.ssl.SslContextBuilder;
import shaded.pqtls.io.netty.handler.ssl.SslProvider;
import shaded.pqtls.io.netty.util.ReferenceCountUtil;

/** BoringSSL, through netty-tcnative. */
public final class BoringSsl implements TlsProvider {
    private static final int TICKETS_KEPT = 1024;

    private final ReferenceCountedOpenSslContext context;
    private boolean closed;

    BoringSsl(CipherPreference preference, EngineConfig config, List<String> applicationProtocols)
            throws IOException, GeneralSecurityException {
        this.context = context(preference, config, applicationProtocols);
    }

    /** Throws if the library is missing, or too old for ML-KEM. */
    public static void checkLoads() throws IOException {
        OpenSsl.ensureAvailability();
        // Given no trust, Netty would load the JVM's trust store for this.
        ReferenceCountUtil.release(
                base(CipherPreference.requirePostQuantum(), new Trust(Trust.anchoredAt(List.of()), false))
                        .build());
    }

    @Override
    public SSLEngine newEngine(String host, int port) throws SSLException {
        SSLEngine engine;
        // Each SSLEngine keeps its native context alive, but must not be made from one that is being freed.
        synchronized (this) {
            if (closed) {
                throw new SSLException("the client is closed");
            }
            engine = context.newEngine(ByteBufAllocator.DEFAULT, host, port);
        }
        ClientHellos.nameServer(engine, host);
        return new ConformingEngine(new StagedEngine(engine));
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

    private static SslContextBuilder base(CipherPreference preference, Trust trust) {
        return SslContextBuilder.forClient()
                .sslProvider(SslProvider.OPENSSL_REFCNT)
                .protocols(ClientHellos.protocols(preference))
                // The TLS 1.3 suites must be listed too, or Netty turns that version off.
                .ciphers(ClientHellos.SUITES)
                .trustManager(new VerifyingTrustManager(trust))
                .endpointIdentificationAlgorithm("HTTPS")
                .option(
                        OpenSslContextOption.GROUPS,
                        Capabilities.offer(TlsEngine.BORINGSSL, preference).stream()
                                .map(NamedGroup::ianaName)
                                .toArray(String[]::new));
    }

    private static ReferenceCountedOpenSslContext context(
            CipherPreference preference, EngineConfig config, List<String> applicationProtocols)
            throws IOException, GeneralSecurityException {
        ClientIdentity identity = config.identity();
        SslContextBuilder builder = base(preference, config.trust())
                .sessionCacheSize(TICKETS_KEPT)
                // A handshake has a thread of its own, and needs no tasks. But Netty signs only within one.
                .option(OpenSslContextOption.USE_TASKS, identity != null && !identity.exportable());
        if (!applicationProtocols.isEmpty()) {
            builder.applicationProtocolConfig(new ApplicationProtocolConfig(
                    ApplicationProtocolConfig.Protocol.ALPN,
                    ApplicationProtocolConfig.SelectorFailureBehavior.NO_ADVERTISE,
                    ApplicationProtocolConfig.SelectedListenerFailureBehavior.ACCEPT,
                    applicationProtocols));
        }
        if (identity != null && identity.exportable()) {
            builder.keyManager(new EngineKeyManager(identity.manager(), null));
        } else if (identity != null) {
            ClientIdentity.Key key = identity.keys().get(0);
            builder.keyManager(
                            OpenSslX509KeyManagerFactory.newKeyless(key.chain().toArray(X509Certificate[]::new)))
                    .option(OpenSslContextOption.PRIVATE_KEY_METHOD, new OpaqueKeySigner(key.privateKey()));
        }
        ReferenceCountedOpenSslContext context = (ReferenceCountedOpenSslContext) builder.build();
        context.sessionContext().setSessionCacheEnabled(config.resumption());
        return context;
    }
}
