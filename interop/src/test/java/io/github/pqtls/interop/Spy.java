package io.github.pqtls.interop;

import java.net.Socket;
import java.security.Principal;
import java.security.PrivateKey;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.net.ssl.ExtendedSSLSession;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLSession;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509ExtendedKeyManager;
import javax.net.ssl.X509ExtendedTrustManager;
import javax.net.ssl.X509KeyManager;
import javax.net.ssl.X509TrustManager;

/** Trust and key managers that note how they are called. */
final class Spy {
    private Spy() {}

    static X509ExtendedTrustManager trust(Run run, TrustManager real) {
        X509ExtendedTrustManager decides = (X509ExtendedTrustManager) real;
        Thread caller = Thread.currentThread();
        return new X509ExtendedTrustManager() {
            @Override
            public void checkServerTrusted(X509Certificate[] chain, String type, Socket socket)
                    throws CertificateException {
                SSLSocket given = (SSLSocket) socket;
                note(run, "trust " + type + " " + names(chain), given, caller, given.getHandshakeSession());
                run.see(
                        "its parameters",
                        () -> given.getSSLParameters().getEndpointIdentificationAlgorithm() + " "
                                + given.getHandshakeApplicationProtocol());
                decides.checkServerTrusted(chain, type, socket);
            }

            @Override
            public void checkServerTrusted(X509Certificate[] chain, String type, SSLEngine engine)
                    throws CertificateException {
                note(run, "trust " + type + " " + names(chain), engine, caller, engine.getHandshakeSession());
                run.see(
                        "its parameters",
                        () -> engine.getSSLParameters().getEndpointIdentificationAlgorithm() + " "
                                + engine.getHandshakeApplicationProtocol());
                run.see("in a task", EngineClient.IN_TASK::get);
                decides.checkServerTrusted(chain, type, engine);
            }

            @Override
            public void checkServerTrusted(X509Certificate[] chain, String type) {
                throw new AssertionError();
            }

            @Override
            public void checkClientTrusted(X509Certificate[] chain, String type, Socket socket) {
                throw new AssertionError();
            }

            @Override
            public void checkClientTrusted(X509Certificate[] chain, String type, SSLEngine engine) {
                throw new AssertionError();
            }

            @Override
            public void checkClientTrusted(X509Certificate[] chain, String type) {
                throw new AssertionError();
            }

            @Override
            public X509Certificate[] getAcceptedIssuers() {
                return decides.getAcceptedIssuers();
            }
        };
    }

    interface Verdict {
        void give() throws CertificateException;
    }

    /** Of the older kind, which is shown no connection. */
    static X509TrustManager plainTrust(Run run, Verdict verdict) {
        return new X509TrustManager() {
            @Override
            public void checkServerTrusted(X509Certificate[] chain, String type) throws CertificateException {
                run.seen.add("plain trust " + type + " " + names(chain));
                verdict.give();
            }

            @Override
            public void checkClientTrusted(X509Certificate[] chain, String type) {
                throw new AssertionError();
            }

            @Override
            public X509Certificate[] getAcceptedIssuers() {
                return new X509Certificate[0];
            }
        };
    }

    /** It has whichever key the supplier gives, or declines if that is null. Like many, it cannot list its keys. */
    static X509ExtendedKeyManager keys(Run run, Supplier<KeyManager[]> current) {
        Thread caller = Thread.currentThread();
        return new X509ExtendedKeyManager() {
            @Override
            public String chooseClientAlias(String[] types, Principal[] issuers, Socket socket) {
                return choose(types, issuers, socket, ((SSLSocket) socket).getHandshakeSession());
            }

            @Override
            public String chooseEngineClientAlias(String[] types, Principal[] issuers, SSLEngine engine) {
                return choose(types, issuers, engine, engine.getHandshakeSession());
            }

            private String choose(String[] types, Principal[] issuers, Object given, SSLSession session) {
                // The libraries cannot tell whether the server takes the rarer kinds too.
                List<String> usual = Stream.of(types)
                        .filter(Set.of("EC", "RSA")::contains)
                        .sorted()
                        .toList();
                note(run, "keys " + usual + " " + Arrays.toString(issuers), given, caller, session);
                run.see("the server so far", session::getPeerPrincipal);
                return current.get() == null ? null : real().chooseClientAlias(types, issuers, null);
            }

            private X509KeyManager real() {
                return (X509KeyManager) current.get()[0];
            }

            @Override
            public X509Certificate[] getCertificateChain(String alias) {
                return real().getCertificateChain(alias);
            }

            @Override
            public PrivateKey getPrivateKey(String alias) {
                run.seen.add("private key");
                return real().getPrivateKey(alias);
            }

            @Override
            public String[] getClientAliases(String type, Principal[] issuers) {
                throw new UnsupportedOperationException();
            }

            @Override
            public String[] getServerAliases(String type, Principal[] issuers) {
                throw new AssertionError();
            }

            @Override
            public String chooseServerAlias(String type, Principal[] issuers, Socket socket) {
                throw new AssertionError();
            }
        };
    }

    static List<String> names(Certificate[] chain) {
        return chain == null
                ? null
                : Stream.of(chain)
                        .map(it ->
                                ((X509Certificate) it).getSubjectX500Principal().getName())
                        .toList();
    }

    private static void note(Run run, String call, Object given, Thread caller, SSLSession session) {
        run.seen.add(call + ", given what the caller holds: " + (given == run.held) + ", on its thread: "
                + (Thread.currentThread() == caller));
        run.see(
                "the handshake's session",
                () -> List.of(
                        session.getPeerHost(),
                        session.getPeerPort(),
                        session.getProtocol(),
                        session.getCipherSuite(),
                        ((ExtendedSSLSession) session).getRequestedServerNames()));
        session.putValue("left by a manager", true);
    }
}
