package io.github.pqtls.internal.crt;

import io.github.pqtls.internal.concurrent.Shared;
import io.github.pqtls.internal.engine.CrtLibrary;
import io.github.pqtls.internal.net.IoThreads;
import io.github.pqtls.internal.restore.Restores;
import java.util.concurrent.CompletableFuture;
import software.amazon.awssdk.crt.CRT;
import software.amazon.awssdk.crt.io.ClientBootstrap;
import software.amazon.awssdk.crt.io.EventLoopGroup;
import software.amazon.awssdk.crt.io.HostResolver;
import software.amazon.awssdk.crt.io.SocketOptions;

/** The native threads and the relay that all open CRT clients share. The CRT's static defaults are left alone. */
final class CrtRuntime {
    private static Shared<CrtRuntime> shared = unstarted();
    private static int sharedRestores = Restores.count();

    final ClientBootstrap bootstrap;
    final SocketOptions socketOptions;
    final Relay relay = new Relay();
    final CompletableFuture<Void> stopped;
    private final int restores = Restores.count();

    private CrtRuntime() {
        // Or the CRT would leave the JVM in a shutdown hook of its own, while the application's hooks still make calls.
        CRT.acquireShutdownRef();
        try (EventLoopGroup loops = new EventLoopGroup(IoThreads.loopCount());
                HostResolver resolver = new HostResolver(loops)) {
            bootstrap = new ClientBootstrap(loops, resolver);
            stopped = loops.getShutdownCompleteFuture();
        } catch (RuntimeException e) {
            CRT.releaseShutdownRef();
            throw e;
        }
        socketOptions = new SocketOptions();
        socketOptions.domain = SocketOptions.SocketDomain.IPv4;
        socketOptions.tcpNoDelay = SocketOptions.TcpNoDelay.ON;
        // Made now, because the CRT makes it on first use with no lock.
        var unused = socketOptions.getNativeHandle();
    }

    /** After a restore it is another, with new threads, for each of which AWS-LC seeds a new random generator. */
    static synchronized Shared<CrtRuntime> shared() {
        int restores = Restores.count();
        if (sharedRestores != restores) {
            sharedRestores = restores;
            shared = unstarted();
        }
        return shared;
    }

    /** Does not wait: the threads end by themselves after the last connection, even one that s2n-tls is stalling. */
    private void close() {
        relay.close();
        socketOptions.close();
        bootstrap.close();
        // A shutdown hook's call can be the one that notices a freeze, and it then needs a successor.
        if (restores == Restores.count() || !CrtLibrary.shuttingDown()) {
            CRT.releaseShutdownRef();
        }
    }

    private static Shared<CrtRuntime> unstarted() {
        return new Shared<>(CrtRuntime::new, CrtRuntime::close);
    }
}
