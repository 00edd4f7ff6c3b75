package io.github.pqtls.agent.internal.hook;

import io.github.pqtls.internal.address.IpLiterals;
import io.github.pqtls.internal.evidence.Sighting;
import io.github.pqtls.internal.policy.Peer;
import io.github.pqtls.internal.policy.RefusalException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The AWS CRT's own HTTP and S3 clients. Their sockets are native, so each request is judged before it gets one. */
final class Crt {
    /** Our own CRT engine has this address, and goes through a relay on one of the JDK's sockets. */
    private static final String OUR_RELAY = "relay.invalid";

    private static final int MOST_REMEMBERED = 1000;

    private final Watch watch;

    /** With the wildcard address where the host is a name, since the CRT does not say how it resolved that. */
    private final Set<InetSocketAddress> called = ConcurrentHashMap.newKeySet();

    Crt(Watch watch) {
        this.watch = watch;
    }

    void calling(Object destination) throws RefusalException, ReflectiveOperationException, UnknownHostException {
        URI uri = destination instanceof URI given
                ? given
                : (URI) destination.getClass().getMethod("getEndpoint").invoke(destination);
        if (uri == null) {
            uri = URI.create("https://" + hostHeader(destination));
        }
        String host = Objects.requireNonNull(uri.getHost()).replaceAll("[\\[\\]]", "");
        if (host.equals(OUR_RELAY)) {
            return;
        }
        boolean tls = !"http".equalsIgnoreCase(uri.getScheme());
        int port = uri.getPort() > 0 ? uri.getPort() : tls ? 443 : 80;
        byte[] literal = IpLiterals.parse(host);
        InetSocketAddress address = literal == null
                ? InetSocketAddress.createUnresolved(host, port)
                : new InetSocketAddress(InetAddress.getByAddress(literal), port);
        Peer peer = watch.peer(address, "software.amazon.awssdk.crt");
        if (tls) {
            watch.policy.unreadable(peer, Sighting.Cause.CRT);
        } else {
            watch.policy.plain(peer, true);
        }
        if (called.size() < MOST_REMEMBERED) {
            called.add(literal == null ? new InetSocketAddress(port) : address);
        }
    }

    /** Whether a native socket to this address is in the evidence already, under its host's name. */
    boolean explains(InetSocketAddress remote) {
        return called.contains(remote) || called.contains(new InetSocketAddress(remote.getPort()));
    }

    private static String hostHeader(Object options) throws ReflectiveOperationException {
        Object request = options.getClass().getMethod("getHttpRequest").invoke(options);
        for (Object header :
                (Iterable<?>) request.getClass().getMethod("getHeaders").invoke(request)) {
            if ("host".equalsIgnoreCase((String)
                    header.getClass().getMethod("getName").invoke(header))) {
                return (String) header.getClass().getMethod("getValue").invoke(header);
            }
        }
        return "unknown.invalid";
    }
}
