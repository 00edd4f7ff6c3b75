package io.github.pqtls.internal.crt;

import io.github.pqtls.CipherPreference;
import io.github.pqtls.internal.address.Endpoint;
import io.github.pqtls.internal.concurrent.Failures;
import io.github.pqtls.internal.concurrent.Scheduler;
import io.github.pqtls.internal.concurrent.Shared;
import io.github.pqtls.internal.connect.Deadline;
import io.github.pqtls.internal.connect.Securer;
import io.github.pqtls.internal.engine.Engine;
import io.github.pqtls.internal.gate.Gate;
import io.github.pqtls.internal.gate.Reason;
import io.github.pqtls.internal.gate.Verdict;
import io.github.pqtls.internal.http.Wire;
import io.github.pqtls.internal.net.Link;
import io.github.pqtls.internal.net.Route;
import io.github.pqtls.internal.tls.EngineConfig;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.InetSocketAddress;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.security.GeneralSecurityException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.crt.CRT;
import software.amazon.awssdk.crt.http.HttpClientConnection;
import software.amazon.awssdk.crt.http.HttpClientConnectionManager;
import software.amazon.awssdk.crt.http.HttpClientConnectionManagerOptions;
import software.amazon.awssdk.crt.http.HttpException;
import software.amazon.awssdk.crt.http.HttpProxyOptions;
import software.amazon.awssdk.crt.io.TlsConnectionOptions;
import software.amazon.awssdk.crt.io.TlsContext;

/**
 * s2n-tls, through the AWS CRT's HTTP client. The CRT insists on its own socket, so it is told that the {@link Relay}
 * is a proxy. Each connection has a connection manager of its own, which carries that connection's token.
 */
public final class CrtSecurer extends Securer {
    /** The CRT never learns the server's address, so it cannot reach it by any way but through the gate. */
    private static final URI UNROUTABLE = URI.create("https://relay.invalid");

    /** After rejecting a certificate, s2n-tls stays silent for 10 to 30 s, to hide timing. */
    private static final long STALL = TimeUnit.MILLISECONDS.toNanos(500);

    private final CertificateDiagnosis diagnosis;
    private final Scheduler clock;
    private final TlsContext context;
    private final Shared<CrtRuntime> shared = CrtRuntime.shared();
    private final CrtRuntime runtime;
    private boolean closed;

    public CrtSecurer(
            Engine engine,
            CipherPreference preference,
            EngineConfig config,
            CertificateDiagnosis diagnosis,
            Scheduler clock)
            throws GeneralSecurityException {
        super(engine, preference);
        this.diagnosis = diagnosis;
        this.clock = clock;
        this.runtime = shared.acquire();
        try {
            this.context = CrtContexts.create(preference, config);
        } catch (GeneralSecurityException | RuntimeException e) {
            shared.release();
            throw e;
        }
    }

    @Override
    public Wire secure(Link link, Route route, Gate gate, Deadline deadline) throws IOException {
        Bridge bridge = new Bridge(link, gate, clock);
        try {
            connect(runtime.relay.expect(bridge, clock), route.endpoint(), bridge);
            return await(bridge.handshake, route, gate, deadline);
        } catch (Throwable e) {
            bridge.close();
            // It may have ended just too late.
            var unused = bridge.handshake.thenAccept(Wire::close);
            throw e;
        }
    }

    @Override
    public Reason reasonForStall() {
        return new Reason(
                Reason.Kind.TIMED_OUT,
                "the server answered, and then the handshake stalled. s2n-tls stalls on purpose when it rejects a certificate",
                "Check the host name, the CA and the dates with `pqtls probe`");
    }

    @Override
    public CompletableFuture<?> stopped() {
        return runtime.stopped;
    }

    @Override
    public synchronized void close() {
        if (!closed) {
            closed = true;
            context.close();
            shared.release();
        }
    }

    /** A handshake that stalls or fails after the gate accepted it gets a diagnosis, since s2n-tls gives no reason. */
    private Wire await(CompletableFuture<Wire> handshake, Route route, Gate gate, Deadline deadline)
            throws IOException {
        long patience = Math.min(STALL, deadline.left() / 4);
        try {
            do {
                waitFor(handshake, Math.min(deadline.left(), patience));
            } while (!handshake.isDone() && gate.accepted() == null && deadline.left() > 0);
            Verdict.Accepted accepted = gate.accepted();
            if (accepted != null && (!handshake.isDone() || failure(handshake) instanceof SSLHandshakeException)) {
                CompletableFuture<Void> check = diagnosis.check(route, accepted.group());
                waitFor(handshake.isDone() ? check : CompletableFuture.anyOf(handshake, check), deadline.left());
                throwIfFailed(check);
            }
            waitFor(handshake, deadline.left());
        } catch (InterruptedException e) {
            throw new InterruptedIOException("its thread was interrupted");
        }
        if (!handshake.isDone()) {
            throw new SocketTimeoutException();
        }
        throwIfFailed(handshake);
        return handshake.join();
    }

    private static void waitFor(CompletableFuture<?> future, long nanos) throws InterruptedException {
        try {
            future.get(nanos, TimeUnit.NANOSECONDS);
        } catch (ExecutionException | TimeoutException e) {
            // The caller looks at the future.
        }
    }

    private static @Nullable Throwable failure(CompletableFuture<?> future) {
        return future.isCompletedExceptionally()
                ? future.handle((none, cause) -> cause).join()
                : null;
    }

    private static void throwIfFailed(CompletableFuture<?> future) throws IOException {
        Throwable failure = failure(future);
        if (failure != null) {
            throw Failures.asIo(failure);
        }
    }

    /** Synchronized, because the native objects that it reads are freed by {@link #close}. */
    private synchronized void connect(Relay.Entry entry, Endpoint endpoint, Bridge bridge) throws IOException {
        if (closed) {
            throw new IOException("the HTTP client is closed");
        }
        HttpClientConnectionManager manager;
        try (TlsConnectionOptions tls = new TlsConnectionOptions(context)) {
            // The Handshaker keeps the time. The certificate is checked against this name, not the URI's.
            tls.withServerName(endpoint.serverName()).withTimeoutMs(Integer.MAX_VALUE);
            manager = HttpClientConnectionManager.create(new HttpClientConnectionManagerOptions()
                    .withClientBootstrap(runtime.bootstrap)
                    .withSocketOptions(runtime.socketOptions)
                    .withTlsConnectionOptions(tls)
                    .withUri(UNROUTABLE)
                    .withProxyOptions(asProxy(entry))
                    .withMaxConnections(1)
                    .withManualWindowManagement(true)
                    .withWindowSize(Wire.RESPONSE_WINDOW_BYTES));
        }
        var unused = manager.acquireConnection()
                .whenComplete((connection, failure) -> acquired(manager, connection, failure, bridge));
    }

    /** On a CRT thread. The handshake is ended on the loop, which owns the gate. */
    private static void acquired(
            HttpClientConnectionManager manager,
            @Nullable HttpClientConnection connection,
            @Nullable Throwable failure,
            Bridge bridge) {
        if (connection == null) {
            manager.close();
            bridge.handshake.completeExceptionally(bridge.explain(translate(failure)));
            return;
        }
        CrtWire wire = new CrtWire(manager, connection, bridge);
        if (!bridge.loop().execute(() -> bridge.endHandshake(wire))) {
            wire.close();
        }
    }

    private static IOException translate(@Nullable Throwable failure) {
        int code = failure instanceof HttpException http ? http.getErrorCode() : 0;
        String name = CRT.awsErrorName(code);
        String text = "s2n-tls reports " + name;
        return name.contains("TLS") ? new SSLHandshakeException(text) : new IOException(text);
    }

    private static HttpProxyOptions asProxy(Relay.Entry entry) {
        InetSocketAddress address = entry.address();
        HttpProxyOptions proxy = new HttpProxyOptions();
        proxy.setConnectionType(HttpProxyOptions.HttpProxyConnectionType.Tunneling);
        proxy.setHost(address.getAddress().getHostAddress());
        proxy.setPort(address.getPort());
        proxy.setAuthorizationType(HttpProxyOptions.HttpProxyAuthorizationType.Basic);
        proxy.setAuthorizationUsername(Relay.USER);
        proxy.setAuthorizationPassword(entry.token());
        return proxy;
    }
}
