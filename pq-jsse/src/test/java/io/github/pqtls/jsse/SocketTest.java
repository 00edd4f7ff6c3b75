package io.github.pqtls.jsse;

import static io.github.pqtls.jsse.Sockets.open;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.pqtls.CipherPreference;
import io.github.pqtls.TlsEngine;
import io.github.pqtls.testkit.KeyType;
import io.github.pqtls.testkit.TestCertificate;
import io.github.pqtls.testkit.TestEndpoint;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.util.ReferenceCountUtil;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.security.Principal;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import javax.net.ssl.ExtendedSSLSession;
import javax.net.ssl.HandshakeCompletedEvent;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLSession;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.X509ExtendedKeyManager;
import okhttp3.CertificatePinner;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

@ParameterizedClass
@MethodSource("io.github.pqtls.jsse.Server#engines")
@SuppressWarnings("AddressSelection") // The names are those of the tests' hosts file.
class SocketTest {
    @Parameter
    TlsEngine engine;

    @AutoClose
    final Server server = Server.hybrid();

    SocketTest() throws Exception {}

    private SSLSocket connect(String protocol) throws IOException {
        return open(Server.client(engine).build(), "localhost", server.port(), protocol);
    }

    @Test
    void oneThreadReadsWhileAnotherWritesMoreThanAnyBufferHolds() throws Exception {
        byte[] sent = new byte[24 << 20];
        new Random(1).nextBytes(sent);
        try (SSLSocket socket = connect("echo")) {
            Future<byte[]> received =
                    Sockets.onThread(() -> socket.getInputStream().readNBytes(sent.length));
            socket.getOutputStream().write(sent);

            assertThat(Arrays.mismatch(received.get(), sent)).isEqualTo(-1);
            assertThat(socket.getApplicationProtocol()).isEqualTo("echo");
        }
    }

    @Test
    void everySizeAroundTheBuffersAndRecordsComesBackWhole() throws Exception {
        try (SSLSocket socket = connect("echo")) {
            for (int edge : new int[] {40, 4096, 16_384}) {
                for (int size = edge - 39; size < edge + 8; size++) {
                    byte[] sent = new byte[size];
                    new Random(size).nextBytes(sent);
                    socket.getOutputStream().write(sent);
                    assertThat(socket.getInputStream().readNBytes(size)).isEqualTo(sent);
                }
            }
        }
    }

    @Test
    void aReadTimeoutLeavesTheConnectionUsable() throws Exception {
        try (SSLSocket socket = connect("echo")) {
            socket.startHandshake();
            socket.setSoTimeout(10);
            assertThatThrownBy(socket.getInputStream()::read).isInstanceOf(SocketTimeoutException.class);

            socket.setSoTimeout(0);
            socket.getOutputStream().write(new byte[] {(byte) 200, 2});
            assertThat(socket.getInputStream().read()).isEqualTo(200);
            assertThat(socket.getInputStream().available()).isOne();
        }
    }

    @Test
    void closeEndsABlockedReadAndABlockedWrite() throws Exception {
        SSLSocket socket = connect("deaf");
        socket.startHandshake();
        AtomicLong written = new AtomicLong();
        Future<?> read = Sockets.onThread(socket.getInputStream()::read);
        Future<?> write = Sockets.onThread(() -> {
            while (true) {
                socket.getOutputStream().write(new byte[1 << 20]);
                written.incrementAndGet();
            }
        });
        for (long before = -1; before != written.get(); Thread.sleep(200)) {
            before = written.get();
        }

        socket.close();

        assertThatThrownBy(read::get).hasCauseInstanceOf(SocketException.class);
        assertThatThrownBy(write::get).hasCauseInstanceOf(SocketException.class);
        assertThat(socket.isClosed()).isTrue();
    }

    /** On the event loop, because a handler that another thread adds is passed over until the loop has noticed it. */
    private static void stopReading(Channel peer) {
        ChannelInboundHandlerAdapter deaf = new ChannelInboundHandlerAdapter() {
            @Override
            public void channelRead(ChannelHandlerContext context, Object bytes) {
                context.channel().config().setAutoRead(false);
                ReferenceCountUtil.release(bytes);
            }

            @Override
            public void channelReadComplete(ChannelHandlerContext context) {}
        };
        peer.eventLoop().submit(() -> peer.pipeline().addFirst(deaf)).syncUninterruptibly();
    }

    @Test
    void aGoodbyeThatCannotBeSentHoldsUpNeitherAnAbortNorASecondClose() throws Exception {
        SSLSocketFactory factory = Server.client(engine).build().sslContext().getSocketFactory();
        for (boolean abort : new boolean[] {true, false}) {
            try (SocketChannel channel = SocketChannel.open(new InetSocketAddress("localhost", server.port()))) {
                SSLSocket socket = (SSLSocket) factory.createSocket(channel.socket(), "localhost", server.port(), true);
                socket.startHandshake();
                server.connections.forEach(SocketTest::stopReading);
                channel.configureBlocking(false);
                for (int idle = 0; idle < 3; Thread.sleep(idle * 20L)) {
                    idle = channel.write(ByteBuffer.allocate(1 << 20)) == 0 ? idle + 1 : 0;
                }
                channel.configureBlocking(true);
                if (abort) {
                    socket.setSoLinger(true, 0);
                } else {
                    var unused = Sockets.onThread(() -> {
                        socket.close();
                        return null;
                    });
                    Sockets.await(socket::isClosed);
                }

                socket.close();

                assertThat(channel.isOpen()).isFalse();
            }
        }
    }

    @Test
    void aSwallowedHelloTimesOutWithAHintAndCloseEndsTheWait() throws Exception {
        try (TestEndpoint firewall = TestEndpoint.builder()
                .certificate(Server.CERTIFICATE)
                .maxClientHelloSize(1000)
                .start()) {
            SSLSocket socket = open(Server.client(engine).build(), "localhost", firewall.port());
            socket.setSoTimeout(30);
            assertThatThrownBy(socket::startHandshake)
                    .isInstanceOf(SocketTimeoutException.class)
                    .hasMessageContainingAll("ClientHello was", "pqtls probe");

            socket.setSoTimeout(0);
            InputStream in = socket.getInputStream();
            Future<?> waiting = Sockets.onThread(in::read);
            Thread.sleep(50);
            socket.close();
            assertThatThrownBy(waiting::get).hasCauseInstanceOf(SocketException.class);
        }
    }

    @Test
    void closeDoesNotWaitForATrustManager() throws Exception {
        Semaphore entered = new Semaphore(0);
        Semaphore mayReturn = new Semaphore(0);
        PqSslContext tls = Server.client(engine)
                .trustManagers(new WatchingTrustManager(unused -> {
                    entered.release();
                    mayReturn.acquireUninterruptibly();
                }))
                .build();
        SSLSocket socket = open(tls, "localhost", server.port());
        Future<String> call = Sockets.onThread(() -> Sockets.get(socket));
        entered.acquire();

        socket.close();

        mayReturn.release();
        assertThatThrownBy(call::get).hasCauseInstanceOf(SocketException.class);
        assertThat(server.plainBytes).hasValue(0);
    }

    @Test
    void aManagerThatUsesOrClosesItsConnectionNeitherHangsNorCrashes() throws Exception {
        try (Server old = Server.tls12()) {
            for (Server peer : List.of(server, old)) {
                PqSslContext tls = Server.client(engine)
                        .cipherPreference(CipherPreference.preferPostQuantum())
                        .trustManagers(new WatchingTrustManager(given -> {
                            if (given instanceof SSLSocket socket) {
                                assertThat(socket.getSession().isValid()).isFalse();
                            } else {
                                ((SSLEngine) given).closeOutbound();
                            }
                        }))
                        .build();

                try (SSLSocket socket = Sockets.open(tls, "localhost", peer.port(), "echo")) {
                    socket.getOutputStream().write(7);
                    assertThat(socket.getInputStream().read()).isEqualTo(7);
                }
                assertThatThrownBy(() -> Client.NETTY.get(tls, peer.uri("localhost")))
                        .hasCauseInstanceOf(IOException.class);
                assertThat(peer.requests).isEmpty();
            }
        }
    }

    @Test
    void aResponseArrivesAfterShutdownOutput() throws Exception {
        // Netty's server closes both directions together, and the JDK's does not.
        SSLContext jdk = Server.jdkContext();
        PqSslContext lenient = Server.lenientClient(engine);
        try (ServerSocket listener =
                        jdk.getServerSocketFactory().createServerSocket(0, 1, InetAddress.getLoopbackAddress());
                SSLSocket socket = open(lenient, "localhost", listener.getLocalPort())) {
            var unused = Sockets.onThread(() -> {
                try (Socket accepted = listener.accept()) {
                    accepted.getOutputStream().write(accepted.getInputStream().readAllBytes());
                    return null;
                }
            });
            socket.getOutputStream().write(7);
            socket.shutdownOutput();

            assertThat(socket.getInputStream().readAllBytes()).containsExactly(7);
            assertThatThrownBy(() -> socket.getOutputStream().write(8)).isInstanceOf(SocketException.class);
        }
    }

    @Test
    void aConnectionThatEndsBetweenRecordsIsAnEndAndWithinOneAnError() throws Exception {
        for (byte[] tail : List.of(
                new byte[0], new byte[] {23, 3, 3, 0, 40, 1}, Arrays.copyOf(new byte[] {23, 3, 3, 0, 40}, 45))) {
            try (SSLSocket socket = connect("echo")) {
                socket.getOutputStream().write(1);
                InputStream in = socket.getInputStream();
                assertThat(in.read()).isOne();
                server.connections.forEach(channel -> {
                    ChannelHandlerContext belowTls = channel.pipeline().firstContext();
                    belowTls.writeAndFlush(Unpooled.wrappedBuffer(tail)).addListener(ChannelFutureListener.CLOSE);
                });

                if (tail.length == 0) {
                    assertThat(in.read()).isEqualTo(-1);
                } else {
                    assertThatThrownBy(in::read).isInstanceOf(SSLException.class);
                    assertThatThrownBy(in::read).isInstanceOf(SocketException.class);
                }
            }
        }
    }

    @Test
    void recordsThatArriveInPiecesAreJoined() throws Exception {
        try (TestEndpoint slow = TestEndpoint.builder()
                .certificate(Server.CERTIFICATE)
                .splitWrites(7)
                .start()) {
            Sockets.get(Server.client(engine).build(), "localhost", slow.port());

            assertThat(slow.counts().requestsByGroup()).containsOnlyKeys("X25519MLKEM768");
        }
    }

    @Test
    void itIsLayeredOverAProxysTunnelAndVerifiesTheServersNameNotTheProxys() throws Exception {
        try (ServerSocket proxy = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Future<String> asked = Sockets.onThread(() -> tunnel(proxy.accept()));
            PqSslContext tls = Server.client(engine).build();
            OkHttpClient http = new OkHttpClient.Builder()
                    .proxy(new Proxy(Proxy.Type.HTTP, new InetSocketAddress("other.test", proxy.getLocalPort())))
                    .sslSocketFactory(tls.sslContext().getSocketFactory(), tls.trustManager())
                    .certificatePinner(new CertificatePinner.Builder()
                            .add("vault.test", CertificatePinner.pin(Server.CA.certificate()))
                            .build())
                    .build();

            try (Response response = http.newCall(new Request.Builder()
                            .url(server.uri("vault.test").toURL())
                            .build())
                    .execute()) {
                assertThat(response.body().string()).isEqualTo(Server.BODY);
            }
            assertThat(asked.get()).startsWith("CONNECT vault.test:");
            assertThat(server.requests).containsExactly("X25519MLKEM768 h2");
            http.connectionPool().evictAll();
        }
    }

    private String tunnel(Socket client) throws IOException {
        StringBuilder head = new StringBuilder();
        while (head.indexOf("\r\n\r\n") < 0) {
            head.append((char) client.getInputStream().read());
        }
        Socket upstream = new Socket("localhost", server.port());
        client.getOutputStream().write("HTTP/1.1 200 OK\r\n\r\n".getBytes(UTF_8));
        for (List<Socket> ends : List.of(List.of(client, upstream), List.of(upstream, client))) {
            var unused = Sockets.onThread(() -> {
                try (OutputStream out = ends.get(1).getOutputStream()) {
                    return ends.get(0).getInputStream().transferTo(out);
                }
            });
        }
        return head.toString();
    }

    @Test
    void withoutAutoCloseTheSocketBelowStaysOpen() throws Exception {
        SSLSocketFactory factory = Server.client(engine).build().sslContext().getSocketFactory();
        for (boolean autoClose : new boolean[] {true, false}) {
            try (Socket below = new Socket("localhost", server.port())) {
                SSLSocket socket = (SSLSocket) factory.createSocket(below, "localhost", server.port(), autoClose);
                socket.startHandshake();
                socket.close();

                assertThat(below.isClosed()).isEqualTo(autoClose);
            }
        }
    }

    @Test
    void theSessionIsWhatJsseCallersExpectAlsoAfterClose() throws Exception {
        SSLSocket socket = (SSLSocket)
                Server.client(engine).build().sslContext().getSocketFactory().createSocket();
        assertThat(socket.getSession().isValid()).isFalse();
        List<HandshakeCompletedEvent> events = new CopyOnWriteArrayList<>();
        socket.addHandshakeCompletedListener(events::add);
        socket.connect(new InetSocketAddress("vault.test", server.port()));

        SSLSession session = socket.getSession();
        socket.startHandshake();
        socket.close();
        Sockets.await(() -> !events.isEmpty());

        assertThat(events)
                .singleElement()
                .extracting(HandshakeCompletedEvent::getSession)
                .isSameAs(session);
        assertThat(session.getPeerCertificates()).isInstanceOf(X509Certificate[].class);
        assertThat(session.getPeerCertificates()[0]).isEqualTo(Server.CERTIFICATE.certificate());
        assertThat(session.getPeerPrincipal())
                .isEqualTo(Server.CERTIFICATE.certificate().getSubjectX500Principal());
        assertThat(session.getLocalCertificates()).isNull();
        assertThat(session.getProtocol()).isEqualTo("TLSv1.3");
        assertThat(session.getCipherSuite()).isIn((Object[]) socket.getEnabledCipherSuites());
        assertThat(session.getPeerHost()).isEqualTo("vault.test");
        assertThat(session.getPeerPort()).isEqualTo(server.port());
        assertThat(session.getId()).hasSize(32);
        assertThat(session.isValid()).isTrue();
        assertThat(((ExtendedSSLSession) session).getRequestedServerNames())
                .containsExactly(new SNIHostName("vault.test"));
        assertThat(socket.getApplicationProtocol()).isEmpty();
        session.putValue("a", 1);
        assertThat(session.getValueNames()).containsExactly("a");
    }

    @Test
    void aClientThatBeginsWithGetSessionStillLearnsOfTheRefusal() throws Exception {
        try (Server classical = Server.classical();
                SSLSocket socket = open(Server.client(engine).build(), "localhost", classical.port())) {
            assertThat(socket.getSession().getCipherSuite()).isEqualTo("SSL_NULL_WITH_NULL_NULL");
            assertThatThrownBy(socket.getSession()::getPeerCertificates).isInstanceOf(SSLPeerUnverifiedException.class);
            assertThatThrownBy(() -> Sockets.get(socket))
                    .isInstanceOf(SSLHandshakeException.class)
                    .hasMessageStartingWith("Refused");
        }
    }

    @Test
    void mutualTlsIsPostQuantum() throws Exception {
        TestCertificate mine = Server.CA.issue(KeyType.EC_P256, "client");
        try (TestEndpoint strict = TestEndpoint.builder()
                .certificate(Server.CERTIFICATE)
                .requireClientCertificate(Server.CA)
                .start()) {
            SSLSession session = Sockets.get(
                    Server.client(engine).keyManagers(mine.keyManagers()).build(), "vault.test", strict.port());

            assertThat(session.getLocalCertificates()[0]).isEqualTo(mine.certificate());
            assertThat(strict.connections()).singleElement().satisfies(connection -> {
                assertThat(connection.clientCertificate()).contains(mine.certificate());
                assertThat(connection.serverName()).contains("vault.test");
                assertThat(connection.postQuantum()).isTrue();
            });
            assertThatThrownBy(() -> Sockets.get(Server.client(engine).build(), "localhost", strict.port()))
                    .isInstanceOf(IOException.class);
            assertThat(strict.counts().requests()).isOne();
        }
    }

    @Test
    void aKeyManagerThatServesOnlySocketsIsAsked() throws Exception {
        TestCertificate mine = Server.CA.issue(KeyType.EC_P256, "client");
        X509ExtendedKeyManager keys = new X509ExtendedKeyManager() {
            @Override
            public String chooseClientAlias(String[] types, Principal[] issuers, Socket socket) {
                return List.of(types).contains("EC") ? "mine" : null;
            }

            @Override
            public X509Certificate[] getCertificateChain(String alias) {
                return new X509Certificate[] {mine.certificate()};
            }

            @Override
            public PrivateKey getPrivateKey(String alias) {
                return mine.privateKey();
            }

            @Override
            public String[] getClientAliases(String type, Principal[] issuers) {
                return null;
            }

            @Override
            public String[] getServerAliases(String type, Principal[] issuers) {
                return null;
            }

            @Override
            public String chooseServerAlias(String type, Principal[] issuers, Socket socket) {
                return null;
            }
        };
        try (TestEndpoint strict = TestEndpoint.builder()
                .certificate(Server.CERTIFICATE)
                .requireClientCertificate(Server.CA)
                .start()) {
            Sockets.get(Server.client(engine).keyManagers(keys).build(), "localhost", strict.port());

            assertThat(strict.connections().get(0).clientCertificate()).contains(mine.certificate());
        }
    }

    @Test
    void aServerThatSpeaksNoTlsFailsAtOnce() throws Exception {
        try (ServerSocket plain = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                SSLSocket socket = open(Server.client(engine).build(), "localhost", plain.getLocalPort());
                Socket accepted = plain.accept()) {
            accepted.getOutputStream().write("HTTP/1.1 400 Bad Request\r\n\r\n".getBytes(UTF_8));

            assertThatThrownBy(socket::startHandshake)
                    .isInstanceOf(SSLHandshakeException.class)
                    .hasMessageContaining("HTTP");
        }
    }
}
