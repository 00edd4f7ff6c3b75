package io.github.pqtls.internal.engine.netty;

import io.github.pqtls.CipherPreference;
import io.github.pqtls.NamedGroup;
import io.github.pqtls.TlsEngine;
import io.github.pqtls.internal.Endpoint;
import io.github.pqtls.internal.config.ClientIdentity;
import io.github.pqtls.internal.engine.Capabilities;
import io.github.pqtls.internal.engine.Engine;
import io.github.pqtls.internal.engine.EngineConfig;
import io.github.pqtls.internal.http.Wire;
import io.github.pqtls.internal.net.VerifyingTrustManager;
import io.netty.channel.Channel;
import io.netty.handler.ssl.OpenSsl;
import io.netty.handler.ssl.OpenSslContextOption;
import io.netty.handler.ssl.OpenSslX509KeyManagerFactory;
import io.netty.handler.ssl.ReferenceCountedOpenSslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.ssl.SslProvider;
import io.netty.util.ReferenceCountUtil;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.cert.X509Certificate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import javax.net.ssl.SSLEngine;

/** BoringSSL, through netty-tcnative. */
public final class BoringSslEngine implements Engine {
    private static final int TICKETS_KEPT = 1024;

    /** Forward-secret suites only. The TLS 1.3 ones must be listed too, or Netty turns that version off. */
    private static final List<String> SUITES = List.of(
            "TLS_AES_128_GCM_SHA256",
            "TLS_AES_256_GCM_SHA384",
            "TLS_CHACHA20_POLY1305_SHA256",
            "TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256",
            "TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256",
            "TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384",
            "TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384",
            "TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305_SHA256",
            "TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305_SHA256");

    private final Map<CipherPreference, ReferenceCountedOpenSslContext> contexts = new HashMap<>();
    private final Executor workers;

    /** The workers run users' own key and trust code, which may block. */
    public BoringSslEngine(EngineConfig config, Executor workers) throws IOException, GeneralSecurityException {
        this.workers = workers;
        try {
            for (CipherPreference preference : config.preferences()) {
                contexts.put(preference, context(preference, config));
            }
        } catch (IOException | GeneralSecurityException | RuntimeException e) {
            close();
            throw e;
        }
    }

    /** Throws if the library is missing, or too old for ML-KEM. */
    public static void checkLoads() throws IOException {
        OpenSsl.ensureAvailability();
        ReferenceCountUtil.release(base(CipherPreference.requirePostQuantum()).build());
    }

    @Override
    public TlsEngine id() {
        return TlsEngine.BORINGSSL;
    }

    @Override
    public CompletableFuture<Wire> secure(Channel channel, Endpoint endpoint, CipherPreference preference) {
        SSLEngine engine;
        // Each SSLEngine keeps its native context alive, but must not be made from one that is being freed.
        synchronized (this) {
            ReferenceCountedOpenSslContext context = contexts.get(preference);
            if (context == null) {
                return CompletableFuture.failedFuture(new IOException("the HTTP client is closed"));
            }
            engine = context.newEngine(channel.alloc(), endpoint.serverName(), endpoint.port());
        }
        PipelineTls.nameServer(engine, endpoint.serverName());
        return PipelineTls.handshake(channel, new SslHandler(engine, workers));
    }

    @Override
    public synchronized void close() {
        contexts.values().forEach(ReferenceCountedOpenSslContext::release);
        contexts.clear();
    }

    private static SslContextBuilder base(CipherPreference preference) {
        return SslContextBuilder.forClient()
                .sslProvider(SslProvider.OPENSSL_REFCNT)
                .protocols(PipelineTls.protocols(preference))
                .ciphers(SUITES)
                .endpointIdentificationAlgorithm("HTTPS")
                .option(
                        OpenSslContextOption.GROUPS,
                        Capabilities.offer(TlsEngine.BORINGSSL, preference).stream()
                                .map(NamedGroup::ianaName)
                                .toArray(String[]::new));
    }

    private static ReferenceCountedOpenSslContext context(CipherPreference preference, EngineConfig config)
            throws IOException, GeneralSecurityException {
        ClientIdentity identity = config.identity();
        SslContextBuilder builder = base(preference)
                .trustManager(new VerifyingTrustManager(config.trust()))
                .sessionCacheSize(TICKETS_KEPT)
                .option(OpenSslContextOption.USE_TASKS, config.trust().custom() || identity != null);
        if (identity != null && identity.exportable()) {
            builder.keyManager(identity.manager());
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
