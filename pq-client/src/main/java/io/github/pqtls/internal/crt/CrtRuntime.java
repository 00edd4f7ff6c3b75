package io.github.pqtls.internal.crt;

import io.github.pqtls.internal.Shared;
import io.github.pqtls.internal.net.IoThreads;
import software.amazon.awssdk.crt.io.ClientBootstrap;
import software.amazon.awssdk.crt.io.EventLoopGroup;
import software.amazon.awssdk.crt.io.HostResolver;
import software.amazon.awssdk.crt.io.SocketOptions;

/** The native threads and the relay that all open CRT clients share. The CRT's static defaults are left alone. */
final class CrtRuntime {
    static final Shared<CrtRuntime> SHARED = new Shared<>(CrtRuntime::new, CrtRuntime::close);

    final ClientBootstrap bootstrap;
    final SocketOptions socketOptions = new SocketOptions();
    final Relay relay = new Relay();

    private CrtRuntime() {
        try (EventLoopGroup loops = new EventLoopGroup(IoThreads.loopCount());
                HostResolver resolver = new HostResolver(loops)) {
            bootstrap = new ClientBootstrap(loops, resolver);
        }
        socketOptions.domain = SocketOptions.SocketDomain.IPv4;
        socketOptions.tcpNoDelay = SocketOptions.TcpNoDelay.ON;
        // Made now, because the CRT makes it on first use with no lock.
        var unused = socketOptions.getNativeHandle();
    }

    /** Does not wait: the threads end by themselves after the last connection, even one that s2n-tls is stalling. */
    private void close() {
        relay.close();
        socketOptions.close();
        bootstrap.close();
    }
}
