package io.github.pqtls.testkit.internal.tls;

import io.github.pqtls.testkit.internal.net.Connection;
import io.github.pqtls.testkit.internal.net.Negotiated;
import io.github.pqtls.testkit.internal.pki.Keys;
import io.github.pqtls.testkit.internal.pki.Leaf;
import java.nio.ByteBuffer;
import java.security.cert.X509Certificate;
import java.util.List;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSession;
import shaded.pqtls.io.netty.buffer.Unpooled;
import shaded.pqtls.io.netty.channel.ChannelHandler;
import shaded.pqtls.io.netty.handler.ssl.ClientAuth;
import shaded.pqtls.io.netty.handler.ssl.OpenSslSessionTicketKey;
import shaded.pqtls.io.netty.handler.ssl.ReferenceCountedOpenSslContext;
import shaded.pqtls.io.netty.handler.ssl.ReferenceCountedOpenSslEngine;
import shaded.pqtls.io.netty.handler.ssl.SslContextBuilder;
import shaded.pqtls.io.netty.handler.ssl.SslHandler;
import shaded.pqtls.io.netty.handler.ssl.SslProvider;
import shaded.pqtls.io.netty.internal.tcnative.Buffer;
import shaded.pqtls.io.netty.internal.tcnative.SSL;

/** The fast engine, and the one that resumes. One context serves every group, so all share the ticket keys. */
@SuppressWarnings("FutureReturnValueIgnored")
final class BoringSslEngine {
    /** Only suites with an ephemeral key exchange, so that every connection has a group. */
    private static final List<String> CIPHER_SUITES = List.of(
            "TLS_AES_128_GCM_SHA256",
            "TLS_AES_256_GCM_SHA384",
            "TLS_CHACHA20_POLY1305_SHA256",
            "TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256",
            "TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256",
            "TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384",
            "TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384",
            "TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305_SHA256",
            "TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305_SHA256");

    private static final ByteBuffer NO_DATA = ByteBuffer.allocateDirect(1);

    private final TlsOptions options;
    private final ReferenceCountedOpenSslContext context;
    private boolean closed;

    BoringSslEngine(TlsOptions options) {
        Tcnative.load();
        this.options = options;
        Leaf leaf = options.leaf();
        X509Certificate clientCa = options.clientCa();
        try {
            context = (ReferenceCountedOpenSslContext) SslContextBuilder.forServer(
                            leaf.privateKey(), leaf.certificate())
                    .sslProvider(SslProvider.OPENSSL_REFCNT)
                    // For a quick start: PKCS#12 stretches a password, and with no trust given Netty loads the JVM's.
                    .keyStoreType("JKS")
                    .trustManager(clientCa != null ? clientCa : leaf.certificate())
                    .clientAuth(clientCa != null ? ClientAuth.REQUIRE : ClientAuth.NONE)
                    .protocols(options.tls12Only() ? List.of("TLSv1.2") : List.of("TLSv1.3", "TLSv1.2"))
                    .ciphers(CIPHER_SUITES)
                    .build();
        } catch (SSLException e) {
            throw new IllegalStateException("BoringSSL cannot serve " + leaf, e);
        }
        // Room for two tickets, each holding the client's chain, until Netty collects them.
        context.setBioNonApplicationBufferSize(16 * 1024);
        // Resumption is by ticket alone, so that memory stays flat and new keys end every session.
        context.sessionContext().setSessionCacheEnabled(false);
        rotateTicketKeys();
    }

    synchronized void rotateTicketKeys() {
        if (!closed) {
            context.sessionContext()
                    .setTicketKeys(new OpenSslSessionTicketKey(
                            Keys.randomBytes(OpenSslSessionTicketKey.NAME_SIZE),
                            Keys.randomBytes(OpenSslSessionTicketKey.HMAC_KEY_SIZE),
                            Keys.randomBytes(OpenSslSessionTicketKey.AES_KEY_SIZE)));
        }
    }

    synchronized void close() {
        closed = true;
        context.release();
    }

    ChannelHandler newHandler(Connection connection, Offer offer, String group) {
        SslHandler handler = context.newHandler(connection.channel().alloc());
        ReferenceCountedOpenSslEngine engine = (ReferenceCountedOpenSslEngine) handler.engine();
        if (!SSL.setCurvesList(engine.sslPointer(), group)) {
            engine.release();
            throw new IllegalStateException(
                    "This BoringSSL lacks " + group + "; give pq-boringssl the version of pq-testkit");
        }
        if (!options.sessionTickets()) {
            SSL.setOptions(engine.sslPointer(), SSL.SSL_OP_NO_TICKET);
        }
        // The endpoint has no timeouts but those that a test asks for.
        handler.setHandshakeTimeoutMillis(0);
        handler.setCloseNotifyFlushTimeoutMillis(0);
        handler.handshakeFuture().addListener(handshake -> {
            if (handshake.isSuccess()) {
                connection.established(negotiated(engine, offer));
                sendTickets(connection, engine);
            }
        });
        return handler;
    }

    private Negotiated negotiated(ReferenceCountedOpenSslEngine engine, Offer offer) throws Exception {
        SSLSession session = engine.getSession();
        String name = SSL.getGroupName(engine.sslPointer());
        Group group =
                Group.find(candidate -> name.equals(candidate.boringSslName)).orElseThrow();
        X509Certificate client = options.clientCa() == null ? null : (X509Certificate) session.getPeerCertificates()[0];
        return offer.negotiated(
                session.getProtocol(),
                group,
                session.getCipherSuite(),
                SSL.isSessionReused(engine.sslPointer()),
                client);
    }

    /** BoringSSL holds tickets back until the first write, so a connection with no request would get none. */
    private void sendTickets(Connection connection, ReferenceCountedOpenSslEngine engine) {
        if (options.sessionTickets()) {
            connection.execute(() -> {
                if (connection.channel().isActive() && !engine.isOutboundDone() && engine.sslPointer() != 0) {
                    SSL.writeToSSL(engine.sslPointer(), Buffer.address(NO_DATA), 0);
                    connection.channel().writeAndFlush(Unpooled.EMPTY_BUFFER);
                }
            });
        }
    }
}
