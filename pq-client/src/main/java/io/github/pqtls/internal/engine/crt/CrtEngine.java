package io.github.pqtls.internal.engine.crt;

import io.github.pqtls.CipherPreference;
import io.github.pqtls.TlsEngine;
import io.github.pqtls.internal.Endpoint;
import io.github.pqtls.internal.Failures;
import io.github.pqtls.internal.Limits;
import io.github.pqtls.internal.engine.Engine;
import io.github.pqtls.internal.engine.EngineConfig;
import io.github.pqtls.internal.http.Wire;
import io.github.pqtls.internal.net.Channels;
import io.netty.channel.Channel;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.security.GeneralSecurityException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.crt.CRT;
import software.amazon.awssdk.crt.http.HttpClientConnection;
import software.amazon.awssdk.crt.http.HttpClientConnectionManager;
import software.amazon.awssdk.crt.http.HttpClientConnectionManagerOptions;
import software.amazon.awssdk.crt.http.HttpException;
import software.amazon.awssdk.crt.http.HttpProxyOptions;
import software.amazon.awssdk.crt.http.HttpStreamBase;
import software.amazon.awssdk.crt.io.SocketOptions;
import software.amazon.awssdk.crt.io.TlsConnectionOptions;
import software.amazon.awssdk.crt.io.TlsContext;

/**
 * s2n-tls, through the AWS CRT's HTTP client. The CRT insists on its own socket, so it is told that the {@link Relay}
 * is a proxy. Each connection has a connection manager of its own, which carries that connection's token.
 */
public final class CrtEngine implements Engine {
    /** The CRT never learns the server's address, so it cannot reach it by any way but through the gate. */
    private static final URI UNROUTABLE = URI.create("https://relay.invalid");

    private final Map<CipherPreference, TlsContext> contexts = new HashMap<>();
    private final CrtRuntime runtime = CrtRuntime.SHARED.acquire();
    private boolean closed;

    public CrtEngine(EngineConfig config) throws GeneralSecurityException {
        try {
            for (CipherPreference preference : config.preferences()) {
                contexts.put(preference, CrtContexts.create(preference, config));
            }
        } catch (GeneralSecurityException | RuntimeException e) {
            close();
            throw e;
        }
    }

    /** Throws if the library is missing, too old, or does not use s2n-tls here. */
    public static void checkLoads() {
        if (!System.getProperty("os.name", "").startsWith("Linux")) {
            throw new UnsupportedOperationException("the CRT uses s2n-tls on Linux only");
        }
        try {
            var unused = List.of(
                    HttpStreamBase.class.getMethod("writeData", byte[].class, boolean.class),
                    SocketOptions.class.getField("tcpNoDelay"),
                    CRT.class.getMethod("checkLoaded"));
        } catch (NoSuchMethodException | NoSuchFieldException e) {
            throw new UnsupportedOperationException("the aws-crt on the class path is older than 0.50.0");
        }
        CRT.checkLoaded();
    }

    @Override
    public TlsEngine id() {
        return TlsEngine.CRT;
    }

    @Override
    public CompletableFuture<Wire> secure(Channel channel, Endpoint endpoint, CipherPreference preference) {
        CompletableFuture<Wire> result = new CompletableFuture<>();
        Bridge bridge = new Bridge(channel);
        channel.pipeline().addLast(bridge);
        var unusedToo = result.whenComplete((wire, failure) -> {
            if (failure != null) {
                Channels.later(channel, bridge::close);
            }
        });
        var unused = runtime.relay
                .expect(bridge, result)
                .thenAccept(entry -> connect(entry, endpoint, preference, bridge, result))
                .exceptionally(failure -> {
                    result.completeExceptionally(Failures.unwrap(failure));
                    return null;
                });
        return result;
    }

    @Override
    public synchronized void close() {
        if (!closed) {
            closed = true;
            contexts.values().forEach(TlsContext::close);
            contexts.clear();
            CrtRuntime.SHARED.release();
        }
    }

    /** Synchronized, because the native objects that it reads are freed by {@link #close}. */
    private synchronized void connect(
            Relay.Entry entry,
            Endpoint endpoint,
            CipherPreference preference,
            Bridge bridge,
            CompletableFuture<Wire> result) {
        TlsContext context = contexts.get(preference);
        if (context == null) {
            result.completeExceptionally(new IOException("the HTTP client is closed"));
            return;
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
                    .withWindowSize(Limits.RESPONSE_WINDOW_BYTES));
        }
        var unused = manager.acquireConnection()
                .whenComplete((connection, failure) -> acquired(manager, connection, failure, bridge, result));
    }

    /** On a CRT thread. The result is completed on the channel's loop, which owns the gate. */
    private static void acquired(
            HttpClientConnectionManager manager,
            @Nullable HttpClientConnection connection,
            @Nullable Throwable failure,
            Bridge bridge,
            CompletableFuture<Wire> result) {
        if (connection == null) {
            manager.close();
            Channels.later(bridge.server(), () -> result.completeExceptionally(bridge.explain(translate(failure))));
            return;
        }
        CrtWire wire = new CrtWire(manager, connection, bridge);
        Channel server = bridge.server();
        // Scheduled from within the loop, which then reads its sockets first, so that the client's Finished is counted.
        Runnable deliver = () -> server.eventLoop()
                .schedule(() -> result.complete(wire), 0, TimeUnit.NANOSECONDS)
                .addListener(ran -> {
                    if (!ran.isSuccess() || result.isCompletedExceptionally()) {
                        wire.close();
                    }
                });
        if (!Channels.later(server, deliver)) {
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
