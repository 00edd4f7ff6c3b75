package io.github.pqtls.interop;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThatCode;

import io.github.pqtls.testkit.KeyType;
import io.github.pqtls.testkit.TestCa;
import io.github.pqtls.testkit.TestCertificate;
import java.io.BufferedOutputStream;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URL;
import java.nio.ByteBuffer;
import java.security.AlgorithmConstraints;
import java.security.AlgorithmParameters;
import java.security.CryptoPrimitive;
import java.security.Key;
import java.security.cert.CertificateExpiredException;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import javax.net.ssl.HandshakeCompletedEvent;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSession;
import javax.net.ssl.SSLSessionContext;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManager;

/** What an application can do with a socket, an engine, a session and its managers, against the JDK's server. */
final class ApiScenarios {
    interface Scenario {
        void play(Run run, JdkServer server) throws Exception;
    }

    static final String HOST = "vault.test";
    static final TestCertificate SERVER = Pki.CA.issue(KeyType.EC_P256, HOST, "plain", "my_vault", "127.0.0.1", "::1");

    private static final TestCertificate FIRST = Pki.CA.issue(KeyType.EC_P256, "first");
    private static final TestCertificate SECOND = Pki.CA.issue(KeyType.RSA_2048, "second");
    private static final TrustManager TRUST = Pki.CA.trustManagers()[0];
    private static final TrustManager OTHER_CA = TestCa.create().trustManagers()[0];

    private final Map<String, Scenario> all = new LinkedHashMap<>();
    private final boolean tls13;

    ApiScenarios(boolean tls13) {
        this.tls13 = tls13;
        managers();
        names();
        parameters();
        sessions();
        closing();
    }

    Map<String, Scenario> all() {
        return all;
    }

    private interface Context {
        SSLContext of(Run run) throws Exception;
    }

    private void managers() {
        Map<String, Context> contexts = new LinkedHashMap<>();
        contexts.put("both managers", run -> run.context(Spy.keys(run, FIRST::keyManagers), Spy.trust(run, TRUST)));
        contexts.put("a key manager that declines", run -> run.context(Spy.keys(run, () -> null), TRUST));
        contexts.put(
                "a key manager that throws",
                run -> run.context(
                        Spy.keys(run, () -> {
                            throw new Run.Own();
                        }),
                        TRUST));
        contexts.put("an unknown CA", run -> run.context(null, Spy.trust(run, OTHER_CA)));
        contexts.put("a plain trust manager", run -> run.context(null, Spy.plainTrust(run, () -> {})));
        contexts.put(
                "a trust manager that rejects",
                run -> run.context(null, Spy.plainTrust(run, () -> {
                    throw new CertificateExpiredException();
                })));
        contexts.put(
                "a trust manager that throws",
                run -> run.context(null, Spy.plainTrust(run, () -> {
                    throw new Run.Own();
                })));
        contexts.forEach((name, context) -> both(name, context, HOST, it -> {
            it.setEndpointIdentificationAlgorithm("HTTPS");
            it.setApplicationProtocols(new String[] {"echo"});
        }));
        all.put("the server is told of a rejected certificate", (run, server) -> {
            try (EngineClient client = new EngineClient(run, run.context(null, OTHER_CA), HOST, server.port())) {
                run.attempt("handshake", client::handshake);
                run.see("status", client.engine::getHandshakeStatus);
                while (!client.engine.isOutboundDone()) {
                    client.wrap(ByteBuffer.allocate(0));
                }
                run.see("a later wrap", () -> client.wrap(ByteBuffer.allocate(1)));
                run.see("the server got an alert", () -> server.ending().contains("Received fatal alert"));
            }
        });
    }

    private void names() {
        Context spied = run -> run.context(null, Spy.trust(run, TRUST));
        Consumer<SSLParameters> checked = it -> it.setEndpointIdentificationAlgorithm("HTTPS");
        for (String host : List.of("other.test", "plain", "127.0.0.1", "vault.test.", "VAULT.test", "my_vault")) {
            both("the host " + host, spied, host, checked);
        }
        both("the host my_vault, for a client that checks names itself", spied, "my_vault", it -> {});
        for (String host : List.of(HOST, "plain", "127.0.0.1", "[::1]", "vault.test.", "my_vault", "[::2]")) {
            all.put("HttpsURLConnection to " + host, (run, server) -> {
                server.script = JdkServer.TELL_IN_HTTP;
                HttpsURLConnection connection = (HttpsURLConnection)
                        new URL("https", host, server.port(), "/").openConnection(server.asProxy());
                connection.setSSLSocketFactory(run.context().getSocketFactory());
                try {
                    run.seen.add("answer: " + connection.getResponseMessage());
                } catch (IOException e) {
                    run.seen.add("failed");
                }
            });
        }
        both("no server names", spied, HOST, checked.andThen(it -> it.setServerNames(List.of())));
        both(
                "another name for SNI",
                spied,
                "other.test",
                checked.andThen(it -> it.setServerNames(List.of(new SNIHostName(HOST)))));
        both(
                "a name for SNI that only routes",
                spied,
                HOST,
                checked.andThen(it -> it.setServerNames(List.of(new SNIHostName("route.test")))));
    }

    private void parameters() {
        both("the JDK's default parameters", Run::context, HOST, null);
        for (String forbidden : List.of(
                "nothing", "EC", "TLS_AES_128_GCM_SHA256 TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256", "TLSv1.3 TLSv1.2")) {
            Consumer<SSLParameters> forbid =
                    it -> it.setAlgorithmConstraints(new Forbidding(Set.of(forbidden.split(" "))));
            both("constraints against " + forbidden, Run::context, HOST, forbid);
            both(
                    "a plain trust manager and constraints against " + forbidden,
                    run -> run.context(null, Spy.plainTrust(new Run(null), () -> {})),
                    HOST,
                    forbid);
        }
        all.put("options read back", (run, server) -> {
            SSLEngine engine = run.context().createSSLEngine(HOST, 443);
            engine.setUseClientMode(true);
            run.see("names", () -> engine.getSSLParameters().getServerNames());
            run.see("identification", () -> engine.getSSLParameters().getEndpointIdentificationAlgorithm());
            run.see(
                    "before the handshake",
                    () -> List.of(
                            engine.getHandshakeStatus(),
                            engine.getSession().getCipherSuite(),
                            engine.getSession().isValid(),
                            engine.isInboundDone(),
                            engine.isOutboundDone()));
            run.see(
                    "no handshake yet",
                    () -> Arrays.asList(
                            engine.getHandshakeSession(), engine.getApplicationProtocol(), engine.getDelegatedTask()));
            engine.setNeedClientAuth(true);
            engine.setEnabledProtocols(new String[] {"TLSv1.3"});
            run.attempt("a selector", () -> engine.setHandshakeApplicationProtocolSelector((it, offered) -> null));
            run.see(
                    "set",
                    () -> List.of(
                            engine.getSSLParameters().getNeedClientAuth(),
                            List.of(engine.getSSLParameters().getProtocols())));
            run.attempt("null", () -> engine.setEnabledProtocols(null));
            run.see(
                    "too little room",
                    () -> engine.wrap(ByteBuffer.allocate(1), ByteBuffer.allocate(10))
                            .getStatus());
        });
    }

    private void sessions() {
        all.put("after a change of key, every session is invalidated", (run, server) -> {
            AtomicReference<TestCertificate> key = new AtomicReference<>(FIRST);
            SSLContext context =
                    run.context(Spy.keys(new Run(null), () -> key.get().keyManagers()), TRUST);
            run.see("before", () -> get(run, context, server));
            key.set(SECOND);
            SSLSessionContext sessions = context.getClientSessionContext();
            for (byte[] id : Collections.list(sessions.getIds())) {
                Optional.ofNullable(sessions.getSession(id)).ifPresent(SSLSession::invalidate);
            }
            run.see("after", () -> get(run, context, server));
        });
        all.put("the session context's limits", (run, server) -> {
            SSLContext context = run.context();
            for (SSLSessionContext sessions :
                    List.of(context.getClientSessionContext(), context.getServerSessionContext())) {
                run.see(
                        "defaults",
                        () -> List.of(
                                sessions.getSessionTimeout(),
                                sessions.getSessionCacheSize(),
                                sessions.getIds().hasMoreElements()));
                sessions.setSessionTimeout(60);
                sessions.setSessionCacheSize(1);
                run.see("set", () -> List.of(sessions.getSessionTimeout(), sessions.getSessionCacheSize()));
                run.attempt("negative", () -> sessions.setSessionTimeout(-1));
                run.see("unknown", () -> sessions.getSession(new byte[] {1}));
            }
            get(run, context, server);
            SSLSession session = ((SSLSocket) run.held).getSession();
            run.see("its context", () -> session.getSessionContext() == context.getClientSessionContext());
            session.invalidate();
            run.see(
                    "invalid",
                    () -> Arrays.asList(session.isValid(), session.getSessionContext(), session.getPeerPrincipal()));
        });
        all.put("a client that may not create a session", (run, server) -> {
            try (SSLSocket socket = run.socket(run.context(), HOST, server.port())) {
                socket.setEnableSessionCreation(false);
                run.attempt("handshake", socket::startHandshake);
            }
        });
        all.put("a listener may wait for the caller", (run, server) -> {
            try (SSLSocket socket = run.socket(run.context(), HOST, server.port())) {
                BlockingQueue<HandshakeCompletedEvent> told = new SynchronousQueue<>();
                socket.addHandshakeCompletedListener(
                        event -> assertThatCode(() -> told.put(event)).doesNotThrowAnyException());
                socket.startHandshake();
                run.see("told", () -> told.take().getSession() == socket.getSession());
            }
        });
    }

    /** Only for the columns that resume. */
    static Map<String, Scenario> resuming() {
        return Map.of(
                "a resumed session",
                (run, server) -> {
                    SSLContext context = run.context(Spy.keys(run, FIRST::keyManagers), Spy.trust(run, TRUST));
                    for (int i = 0; i < 2; i++) {
                        run.see("answer", () -> get(run, context, server));
                        session(run, ((SSLSocket) run.held).getSession());
                    }
                    try (SSLSocket socket = run.socket(context, HOST, server.port())) {
                        socket.setEnableSessionCreation(false);
                        run.see("with no new session allowed", () -> get(socket));
                    }
                },
                "invalidating one host's session leaves another's",
                (run, server) -> {
                    SSLContext context = run.context(null, Spy.plainTrust(run, () -> {}));
                    get(run, context, server);
                    try (SSLSocket other = run.socket(context, "127.0.0.1", server.port())) {
                        get(other);
                        other.getSession().invalidate();
                    }
                    run.see("resumed", () -> get(run, context, server));
                });
    }

    private void closing() {
        all.put("a socket that is given is read no further than the record", (run, server) -> {
            server.script = (tls, below) -> {
                tls.getInputStream().read();
                for (int i = 0; i < 3; i++) {
                    tls.getOutputStream().write(new byte[100]);
                }
            };
            try (Socket below = new Socket(InetAddress.getLoopbackAddress(), server.port());
                    Socket socket = run.context().getSocketFactory().createSocket(below, HOST, server.port(), true)) {
                socket.getOutputStream().write(1);
                server.ending();
                run.see("read", () -> socket.getInputStream().read(new byte[40]));
                run.see("left above", () -> socket.getInputStream().available());
                run.see(
                        "two records are left below",
                        () -> below.getInputStream().available() > 200);
            }
        });
        all.put("the socket below goes on after TLS", (run, server) -> {
            server.script = (tls, below) -> {
                tls.getOutputStream().write(1);
                tls.getInputStream().read();
                if (tls13) {
                    tls.shutdownOutput();
                } else {
                    tls.close();
                }
                below.getOutputStream().write("clear".getBytes(US_ASCII));
            };
            try (Socket below = new Socket(InetAddress.getLoopbackAddress(), server.port())) {
                Socket socket = run.context().getSocketFactory().createSocket(below, HOST, server.port(), false);
                socket.getInputStream().read();
                if (tls13) {
                    socket.getOutputStream().write(1);
                    run.see("end", socket.getInputStream()::read);
                } else {
                    socket.close();
                }
                run.see("then", () -> new String(below.getInputStream().readNBytes(5), US_ASCII));
            }
        });
        all.put("a socket that stays open gets a corrupt record", (run, server) -> {
            server.script = (tls, below) -> {
                tls.startHandshake();
                below.getOutputStream().write(Arrays.copyOf(new byte[] {23, 3, 3, 0, 40}, 45));
                below.getInputStream().transferTo(OutputStream.nullOutputStream());
            };
            try (Socket below = new Socket(InetAddress.getLoopbackAddress(), server.port())) {
                Socket socket = run.context().getSocketFactory().createSocket(below, HOST, server.port(), false);
                run.see("read", socket.getInputStream()::read);
                run.see("the server is still there", server::isPlaying);
            }
        });
        all.put("a socket that is given holds back what is not flushed", (run, server) -> {
            try (Socket below = new Socket(InetAddress.getLoopbackAddress(), server.port()) {
                private final OutputStream out = new BufferedOutputStream(super.getOutputStream());

                @Override
                public OutputStream getOutputStream() {
                    return out;
                }
            }) {
                below.setSoTimeout(20_000);
                run.see(
                        "answer",
                        () -> get(run.context().getSocketFactory().createSocket(below, HOST, server.port(), true)));
            }
        });
        all.put("a closed socket", (run, server) -> {
            SSLSocket socket = run.socket(run.context(), HOST, server.port());
            InputStream in = socket.getInputStream();
            OutputStream out = socket.getOutputStream();
            socket.startHandshake();
            socket.close();
            run.attempt("write", () -> out.write(1));
            run.see("available", in::available);
            run.see("stream", socket::getInputStream);
            run.attempt("handshake", socket::startHandshake);
            run.attempt("close again", socket::close);
            run.see(
                    "state",
                    () -> List.of(
                            socket.isClosed(),
                            socket.isConnected(),
                            socket.getSession().isValid()));
            run.see("the server saw an end", () -> !server.ending().contains("Timeout"));
        });
        all.put("the server says goodbye", (run, server) -> {
            try (SSLSocket socket = run.socket(run.context(), HOST, server.port())) {
                InputStream in = socket.getInputStream();
                get(socket);
                run.see("end", in::read);
                run.see("end again", in::read);
                run.see("no bytes", () -> in.read(new byte[1], 0, 0));
                run.see("input is shut", socket::isInputShutdown);
            }
        });
        all.put("a read times out", (run, server) -> {
            try (SSLSocket socket = run.socket(run.context(), HOST, server.port())) {
                socket.startHandshake();
                socket.setSoTimeout(20);
                run.see("read", socket.getInputStream()::read);
                socket.setSoTimeout(20_000);
                run.see("afterwards", () -> get(socket));
            }
        });
        all.put("a socket that is not connected", (run, server) -> {
            try (SSLSocket socket = (SSLSocket) run.context().getSocketFactory().createSocket()) {
                run.attempt("handshake", socket::startHandshake);
                run.see("stream", socket::getOutputStream);
                socket.connect(new InetSocketAddress(
                        InetAddress.getByAddress(HOST, new byte[] {127, 0, 0, 1}), server.port()));
                run.see("connected", () -> get(socket));
            }
        });
        all.put("an engine is closed", (run, server) -> {
            try (EngineClient client = new EngineClient(run, run.context(), HOST, server.port())) {
                client.handshake();
                client.engine.closeOutbound();
                run.see(
                        "before the goodbye",
                        () -> List.of(client.engine.getHandshakeStatus(), client.engine.isOutboundDone()));
                run.see("the goodbye", () -> client.wrap(ByteBuffer.allocate(1)).getStatus());
                run.see("after it", client.engine::isOutboundDone);
                run.see(
                        "a later wrap",
                        () -> client.wrap(ByteBuffer.allocate(1)).getStatus());
            }
        });
        all.put("an engine's server says goodbye", (run, server) -> {
            try (EngineClient client = new EngineClient(run, run.context(), HOST, server.port())) {
                client.get();
                while (!client.engine.isInboundDone()) {
                    client.step();
                }
                run.attempt("close", client.engine::closeInbound);
            }
        });
        if (tls13) {
            all.put("the server updates its keys", (run, server) -> {
                server.script = (tls, below) -> {
                    tls.startHandshake();
                    tls.startHandshake();
                    tls.getOutputStream().write(1);
                    JdkServer.TELL.play(tls, below);
                };
                try (SSLSocket socket = run.socket(run.context(), HOST, server.port())) {
                    run.see("first", socket.getInputStream()::read);
                    run.see("answer", () -> get(socket));
                }
            });
        }
    }

    /** One call through a socket, and one through an engine. With no change, they are given the JDK's default parameters. */
    private void both(String name, Context context, String host, Consumer<SSLParameters> change) {
        all.put(name + ", on a socket", (run, server) -> {
            try (SSLSocket socket = run.socket(context.of(run), host, server.port())) {
                socket.setSSLParameters(changed(socket.getSSLParameters(), change));
                run.see("answer", () -> get(socket));
                session(run, socket.getSession());
                run.see("afterwards", () -> Arrays.asList(socket.getHandshakeSession(), socket.isClosed()));
            }
        });
        all.put(name + ", on an engine", (run, server) -> {
            try (EngineClient client = new EngineClient(run, context.of(run), host, server.port())) {
                client.engine.setSSLParameters(changed(client.engine.getSSLParameters(), change));
                run.see("answer", client::get);
                session(run, client.engine.getSession());
            }
        });
    }

    private static SSLParameters changed(SSLParameters parameters, Consumer<SSLParameters> change) throws Exception {
        if (change == null) {
            return SSLContext.getDefault().getDefaultSSLParameters();
        }
        change.accept(parameters);
        return parameters;
    }

    private static void session(Run run, SSLSession session) {
        run.see(
                "session",
                () -> Arrays.asList(
                        session.getProtocol(),
                        session.getCipherSuite(),
                        session.getPeerHost(),
                        session.getPeerPort(),
                        session.getId().length,
                        session.getValue("left by a manager")));
        run.see("peer", () -> Spy.names(session.getPeerCertificates()));
        run.see("local", () -> Spy.names(session.getLocalCertificates()));
    }

    private static String get(Run run, SSLContext context, JdkServer server) throws IOException {
        try (SSLSocket socket = run.socket(context, HOST, server.port())) {
            return get(socket);
        }
    }

    /** Returns the first line of the answer. */
    static String get(Socket socket) throws IOException {
        socket.getOutputStream().write("GET / HTTP/1.0\r\n\r\n".getBytes(US_ASCII));
        return new BufferedReader(new InputStreamReader(socket.getInputStream(), US_ASCII)).readLine();
    }

    private record Forbidding(Set<String> names) implements AlgorithmConstraints {
        @Override
        public boolean permits(Set<CryptoPrimitive> use, String name, AlgorithmParameters parameters) {
            return name.equals("EC") || !names.contains(name);
        }

        /** Only a certificate's key, so that key exchanges go on. */
        @Override
        public boolean permits(Set<CryptoPrimitive> use, Key key) {
            return !(names.contains("EC") && key.equals(SERVER.certificate().getPublicKey()));
        }

        @Override
        public boolean permits(Set<CryptoPrimitive> use, String name, Key key, AlgorithmParameters parameters) {
            return permits(use, name, parameters) && permits(use, key);
        }
    }
}
