package io.github.pqtls.internal.facade;

import io.github.pqtls.internal.address.Endpoint;
import java.net.URI;
import org.jspecify.annotations.Nullable;

/** An endpoint or a proxy. Two are equal if the client would take them for the same. */
public final class Target {
    final Endpoint endpoint;

    Target(Endpoint endpoint) {
        this.endpoint = endpoint;
    }

    /** A port of -1 stands for the scheme's. */
    public static Target of(String scheme, String host, int port) {
        return new Target(Endpoint.of(scheme, host, port));
    }

    public boolean tls() {
        return endpoint.tls();
    }

    public String host() {
        return endpoint.host();
    }

    /** The host as certificates spell it. */
    public String serverName() {
        return endpoint.serverName();
    }

    public int port() {
        return endpoint.port();
    }

    /** Host and port, even where that is the scheme's. */
    public String authority() {
        return endpoint.authority();
    }

    public URI uri() {
        return endpoint.uri();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Target that && endpoint.equals(that.endpoint);
    }

    @Override
    public int hashCode() {
        return endpoint.hashCode();
    }

    @Override
    public String toString() {
        return endpoint.toString();
    }
}
