package io.github.pqtls.internal.policy;

import io.github.pqtls.internal.address.Endpoint;
import io.github.pqtls.internal.address.IpLiterals;
import java.net.InetSocketAddress;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The other end of a connection that the agent watches.
 *
 * @param host the name or the address that the client connected to, or asked a proxy for
 * @param serverName the name in its ClientHello
 * @param address unresolved behind a proxy
 */
public record Peer(Endpoint host, @Nullable Endpoint serverName, InetSocketAddress address, String library) {
    /** It never asks DNS. */
    public static Peer of(InetSocketAddress address, String library) {
        // A zone would keep an IPv6 address from matching any pattern.
        String host = address.getHostString();
        int zone = host.indexOf('%');
        return new Peer(endpoint(zone < 0 ? host : host.substring(0, zone), address.getPort()), null, address, library);
    }

    public Peer tunnelledTo(String target, int port) {
        return of(InetSocketAddress.createUnresolved(target, port), library);
    }

    public Peer withServerName(@Nullable String name) {
        return name == null ? this : new Peer(host, endpoint(name, host.port()), address, library);
    }

    /** What the evidence calls it: by a name, if there is one. */
    public Endpoint name() {
        return serverName != null && isAddress(host) ? serverName : host;
    }

    List<Endpoint> names() {
        return serverName == null ? List.of(host) : List.of(host, serverName);
    }

    static boolean isAddress(Endpoint endpoint) {
        return IpLiterals.parse(endpoint.serverName()) != null;
    }

    private static Endpoint endpoint(String host, int port) {
        return Endpoint.of("https", host, port).ofAnyProtocol();
    }
}
