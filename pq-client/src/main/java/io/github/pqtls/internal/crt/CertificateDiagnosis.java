package io.github.pqtls.internal.crt;

import io.github.pqtls.NamedGroup;
import io.github.pqtls.internal.connect.Dialer;
import io.github.pqtls.internal.connect.Handshaker;
import io.github.pqtls.internal.connect.Securer;
import io.github.pqtls.internal.engine.CrtDescriptor;
import io.github.pqtls.internal.gate.HandshakeException;
import io.github.pqtls.internal.gate.Reason;
import io.github.pqtls.internal.net.Route;
import java.security.cert.CertificateEncodingException;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;

/**
 * Names what s2n-tls will not: one more handshake, on another engine, with the same trust and preference, no client
 * certificate and no request. It can only turn a failure into a clearer one.
 */
public final class CertificateDiagnosis {
    /** The limits of s2n-tls, which the CRT does not let us raise. */
    private static final int LONGEST_CHAIN = 7;

    private static final int LARGEST_CHAIN_BYTES = 64 * 1024;

    /** Makes a securer that has the group, for one handshake, if any other engine loads. */
    public interface OtherEngine {
        Optional<Securer> create(NamedGroup group, Consumer<List<X509Certificate>> observer);
    }

    private final Dialer dialer;
    private final long timeout;
    private final OtherEngine otherEngine;

    /** Handshakes that stall together share one diagnosis. */
    private final Map<Route, CompletableFuture<Void>> running = new ConcurrentHashMap<>();

    public CertificateDiagnosis(Dialer dialer, long timeout, OtherEngine otherEngine) {
        this.dialer = dialer;
        this.timeout = timeout;
        this.otherEngine = otherEngine;
    }

    /** Fails with the certificate's problem if it has one, and completes normally otherwise. */
    CompletableFuture<Void> check(Route route, NamedGroup group) {
        CompletableFuture<Void> verdict = new CompletableFuture<>();
        CompletableFuture<Void> earlier = running.putIfAbsent(route, verdict);
        if (earlier != null) {
            return earlier;
        }
        dialer.threads().offloadHandshake(() -> {
            Throwable rejection = handshake(route, group);
            running.remove(route);
            if (rejection != null) {
                verdict.completeExceptionally(rejection);
            } else {
                verdict.complete(null);
            }
        });
        return verdict;
    }

    private @Nullable Throwable handshake(Route route, NamedGroup group) {
        List<X509Certificate> chain = new ArrayList<>();
        try (Securer securer = otherEngine.create(group, chain::addAll).orElse(null)) {
            if (securer != null) {
                new Handshaker(dialer, route, securer, timeout)
                        .run(stuck -> {})
                        .wire()
                        .close();
            }
            return beyondLimits(chain);
        } catch (Throwable e) {
            boolean rejected = e instanceof HandshakeException failure
                    && (failure.reason().badCertificate() || failure.reason().kind() == Reason.Kind.OTHER_CERTIFICATE);
            return rejected ? e : null;
        }
    }

    private static @Nullable Throwable beyondLimits(List<X509Certificate> chain) throws CertificateEncodingException {
        int bytes = 0;
        for (X509Certificate certificate : chain) {
            bytes += certificate.getEncoded().length;
        }
        if (chain.size() <= LONGEST_CHAIN && bytes < LARGEST_CHAIN_BYTES) {
            return null;
        }
        return new SSLHandshakeException("the server sends " + chain.size() + " certificates of " + bytes
                + " bytes, and the CRT engine takes at most " + LONGEST_CHAIN
                + " and 64 KiB. " + CrtDescriptor.useAnother() + ", or name no engine");
    }
}
