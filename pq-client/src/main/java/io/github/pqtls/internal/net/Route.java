package io.github.pqtls.internal.net;

import io.github.pqtls.internal.address.Endpoint;
import io.github.pqtls.internal.config.Proxy;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/** One way to an endpoint. With a proxy, the address is the proxy's. */
public record Route(Endpoint endpoint, @Nullable Proxy proxy, InetSocketAddress address) {
    @Override
    public String toString() {
        String ip = address.getAddress().getHostAddress();
        return endpoint + (proxy == null ? " at " + ip : " through the proxy " + proxy + " at " + ip);
    }
}
