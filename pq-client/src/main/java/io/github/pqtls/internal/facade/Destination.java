package io.github.pqtls.internal.facade;

import io.github.pqtls.internal.net.Route;
import java.net.InetSocketAddress;

/** One address at which a target is reached. With a proxy, the address is the proxy's. */
public final class Destination {
    final Route route;

    Destination(Route route) {
        this.route = route;
    }

    public Target target() {
        return new Target(route.endpoint());
    }

    public InetSocketAddress address() {
        return route.address();
    }

    @Override
    public String toString() {
        return route.toString();
    }
}
