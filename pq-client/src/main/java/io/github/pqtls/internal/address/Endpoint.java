package io.github.pqtls.internal.address;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Where requests go. The host is in lower case, and an IPv6 address has no brackets.
 *
 * @param http false where TLS may carry any protocol, so that the endpoint's name has no scheme
 */
public record Endpoint(boolean tls, String host, int port, boolean http) {
    /** Beyond this many, a client forgets those that were called longest ago, and closes their pools unless they are busy. */
    public static final int MOST_REMEMBERED = 256;

    public Endpoint(boolean tls, String host, int port) {
        this(tls, host, port, true);
    }

    public static Endpoint of(URI uri) {
        if (uri.getHost() == null) {
            throw new IllegalArgumentException(
                    "The endpoint \"" + uri + "\" has no host. Write it as https://kms.us-east-1.amazonaws.com.");
        }
        return of(uri.getScheme(), uri.getHost(), uri.getPort());
    }

    public static Endpoint of(@Nullable String scheme, String host, int port) {
        boolean tls = "https".equalsIgnoreCase(scheme);
        if (!tls && !"http".equalsIgnoreCase(scheme)) {
            throw new IllegalArgumentException("The scheme \"" + scheme + "\" is not supported. Use https.");
        }
        String bare = host.startsWith("[") && host.endsWith("]") ? host.substring(1, host.length() - 1) : host;
        return new Endpoint(tls, bare.toLowerCase(Locale.ROOT), port > 0 ? port : defaultPort(tls));
    }

    public Endpoint ofAnyProtocol() {
        return new Endpoint(tls, host, port, false);
    }

    /** The host as certificates and patterns spell it: without the dot that ends a fully qualified name. */
    public String serverName() {
        return host.endsWith(".") ? host.substring(0, host.length() - 1) : host;
    }

    /** Host and port, as in a CONNECT request. */
    public String authority() {
        return bracketedHost() + ":" + port;
    }

    /** The value of a Host header, which leaves out a default port. */
    public String hostHeader() {
        return port == defaultPort(tls) ? bracketedHost() : authority();
    }

    /** Throws {@link IllegalArgumentException} for a host that no URI can hold, such as one with a line break. */
    public URI uri() {
        try {
            return new URI(url());
        } catch (URISyntaxException e) {
            throw new IllegalArgumentException("The endpoint's host is not valid: " + e.getReason() + ".", e);
        }
    }

    // Written out, because a record's own are linked on first use, which costs a cold JVM some 20 ms.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Endpoint that
                && tls == that.tls
                && http == that.http
                && port == that.port
                && host.equals(that.host);
    }

    @Override
    public int hashCode() {
        return 31 * host.hashCode() + port;
    }

    @Override
    public String toString() {
        return http ? url() : authority();
    }

    private String url() {
        return (tls ? "https://" : "http://") + hostHeader();
    }

    private String bracketedHost() {
        return host.indexOf(':') >= 0 ? "[" + host + "]" : host;
    }

    private static int defaultPort(boolean tls) {
        return tls ? 443 : 80;
    }
}
