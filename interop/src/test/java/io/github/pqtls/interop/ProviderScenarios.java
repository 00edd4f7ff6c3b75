package io.github.pqtls.interop;

import static io.github.pqtls.interop.ApiScenarios.HOST;
import static io.github.pqtls.interop.ApiScenarios.get;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.github.pqtls.testkit.KeyType;
import io.github.pqtls.testkit.TestCertificate;
import java.io.InputStream;
import java.net.InetAddress;
import java.security.AlgorithmConstraints;
import java.security.CryptoPrimitive;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;

/** Where a PqSslContext differs from the JDK on purpose, and a provider for the whole JVM must not. */
final class ProviderScenarios {
    private static final TestCertificate CLIENT = Pki.CA.issue(KeyType.RSA_2048, "client");

    private ProviderScenarios() {}

    static Map<String, ApiScenarios.Scenario> all() {
        Map<String, ApiScenarios.Scenario> all = new LinkedHashMap<>();
        all.put("a client that checks no name", (run, server) -> {
            try (SSLSocket socket = run.socket(run.context(), "other.test", server.port())) {
                run.see("socket", () -> get(socket));
            }
            try (EngineClient nameless = new EngineClient(run, run.context(), null, server.port())) {
                run.see("engine", nameless::get);
            }
        });
        all.put("a plain trust manager, and the wrong name", (run, server) -> {
            try (SSLSocket socket =
                    run.socket(run.context(null, Spy.plainTrust(run, () -> {})), "other.test", server.port())) {
                SSLParameters parameters = socket.getSSLParameters();
                parameters.setEndpointIdentificationAlgorithm("LDAPS");
                socket.setSSLParameters(parameters);
                run.see("answer", () -> get(socket));
            }
        });
        all.put("a client with TLS 1.2 alone", (run, server) -> {
            try (SSLSocket socket =
                    run.socket(run.context(CLIENT.keyManagers()[0], Pki.CA.trustManagers()[0]), HOST, server.port())) {
                InputStream early = socket.getInputStream();
                CompletableFuture<Object> told = new CompletableFuture<>();
                socket.addHandshakeCompletedListener(event -> told.complete(event.getSocket()));
                socket.setEnabledProtocols(new String[] {"TLSv1.2"});
                run.see("answer", () -> get(socket));
                run.see(
                        "session",
                        () -> socket.getSession().getClass()
                                == Run.ORACLE
                                        .context(null, null)
                                        .createSSLEngine()
                                        .getSession()
                                        .getClass());
                if (!socket.isClosed()) {
                    run.see("told", () -> told.get() == socket);
                    run.see("end", () -> List.of(early.read(), early.read(), early.available()));
                }
            }
        });
        all.put("a late listener, and a server that renegotiates", (run, server) -> renegotiate(run, false));
        all.put("a late listener, and a client that renegotiates", (run, server) -> renegotiate(run, true));
        all.put("an address whose name was looked up in reverse", (run, server) -> {
            InetAddress address = InetAddress.getByAddress(new byte[] {127, 0, 0, 1});
            run.see("its name is no address", () -> !address.getHostName().equals("127.0.0.1"));
            try (SSLSocket socket = (SSLSocket) run.context().getSocketFactory().createSocket(address, server.port())) {
                run.see("answer", () -> get(socket));
                run.see("host", socket.getSession()::getPeerHost);
            }
        });
        all.put("constraints against the server's ephemeral key", (run, server) -> {
            try (SSLSocket socket = run.socket(run.context(), HOST, server.port())) {
                SSLParameters parameters = socket.getSSLParameters();
                parameters.setAlgorithmConstraints((AlgorithmConstraints) java.lang.reflect.Proxy.newProxyInstance(
                        null,
                        new Class<?>[] {AlgorithmConstraints.class},
                        (self, method, given) ->
                                given.length != 2 || !given[0].equals(Set.of(CryptoPrimitive.KEY_AGREEMENT))));
                socket.setSSLParameters(parameters);
                run.see("answer", () -> get(socket));
            }
        });
        all.put("a warning in the handshake, and half an alert", (run, server) -> {
            for (byte[] alert : List.of(new byte[] {21, 3, 3, 0, 2, 1, 112}, new byte[] {21, 3, 3, 0, 1, 1})) {
                server.script = (tls, below) -> {
                    below.getOutputStream().write(alert);
                    JdkServer.TELL.play(tls, below);
                };
                try (SSLSocket socket = run.socket(run.context(), HOST, server.port())) {
                    run.see("failed", () -> catchThrowable(() -> get(socket)) != null);
                }
            }
        });
        all.put("the context's lists", (run, server) -> {
            SSLContext context = run.context();
            run.see("suites", context.getSocketFactory()::getDefaultCipherSuites);
            run.see("supported", context.getSupportedSSLParameters()::getProtocols);
            run.see("an engine's", context.createSSLEngine()::getEnabledCipherSuites);
            run.see("its mode", context.createSSLEngine()::getUseClientMode);
            run.see("its module", () -> context.createSSLEngine().getClass().getModule());
            run.attempt("an unknown suite", () -> context.createSSLEngine().setEnabledCipherSuites(new String[] {"x"}));
        });
        all.put("a socket that serves", (run, server) -> {
            SSLContext context =
                    run.context(ApiScenarios.SERVER.keyManagers()[0], Pki.CA.trustManagers()[0]);
            server.script = (tls, below) -> {
                tls.setUseClientMode(true);
                tls.getOutputStream().write(7);
                tls.getInputStream().read();
            };
            try (SSLSocket socket = run.socket(context, HOST, server.port())) {
                socket.setUseClientMode(false);
                run.see("its versions", socket::getEnabledProtocols);
                socket.setHandshakeApplicationProtocolSelector((it, offered) -> it == socket ? offered.get(0) : "");
                run.see("read", socket.getInputStream()::read);
                run.see("protocol", socket::getApplicationProtocol);
            }
        });
        all.put("a client that reads on after its goodbye", (run, server) -> {
            server.script = (tls, below) -> {
                tls.getInputStream().readAllBytes();
                tls.getOutputStream().write(7);
            };
            try (SSLSocket socket = run.socket(run.context(), HOST, server.port())) {
                socket.startHandshake();
                socket.shutdownOutput();
                run.see("read", socket.getInputStream()::read);
            }
        });
        all.put("a server that asks for the certificate in a second handshake", (run, server) -> {
            server.script = (tls, below) -> {
                tls.setWantClientAuth(false);
                tls.getSession().invalidate();
                tls.setNeedClientAuth(true);
                tls.startHandshake();
                tls.getOutputStream().write(1);
                // The first byte comes before the client has heard of it, and the second after its hello.
                for (int i = 0; i < 2; i++) {
                    tls.getOutputStream().write(tls.getInputStream().read());
                }
                JdkServer.TELL.play(tls, below);
            };
            try (SSLSocket socket =
                    run.socket(run.context(CLIENT.keyManagers()[0], Pki.CA.trustManagers()[0]), HOST, server.port())) {
                for (int i = 0; i < 2; i++) {
                    socket.getOutputStream().write(socket.getInputStream().read());
                }
                socket.getInputStream().read();
                run.see("answer", () -> get(socket));
                run.see("local", () -> Spy.names(socket.getSession().getLocalCertificates()));
            }
        });
        return all;
    }

    private static void renegotiate(Run run, boolean byClient) throws Exception {
        try (JdkServer server = new JdkServer("TLSv1.2", ApiScenarios.SERVER)) {
            server.script = (tls, below) -> {
                tls.getInputStream().read();
                tls.addHandshakeCompletedListener(
                        event -> FaultyPath.start(() -> tls.getOutputStream().write(2)));
                if (!byClient) {
                    tls.getSession().invalidate();
                    tls.startHandshake();
                }
                tls.getInputStream().read();
            };
            try (SSLSocket socket = run.socket(run.context(), HOST, server.port())) {
                if (byClient) {
                    // It then stays on the JDK's TLS.
                    socket.setEnabledProtocols(new String[] {"TLSv1.2"});
                }
                socket.getOutputStream().write(1);
                CountDownLatch told = new CountDownLatch(1);
                socket.addHandshakeCompletedListener(event -> told.countDown());
                if (byClient) {
                    socket.startHandshake();
                }
                run.see("answer", socket.getInputStream()::read);
                run.see("told", () -> told.await(10, TimeUnit.SECONDS));
            }
        }
    }
}
