package io.github.pqtls.cli.report;

import io.github.pqtls.cli.text.Terminal;
import io.github.pqtls.internal.config.HostPattern;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A host pattern, as in hostPreferences, and perhaps a port. */
record EndpointPattern(
        String text, HostPattern host, @Nullable Integer port) {
    /** An IPv6 address needs its brackets only before a port. */
    private static final Pattern WITH_PORT = Pattern.compile("(\\[.*]|[^:]*):(\\d{1,5})");

    private static final Pattern IN_EVIDENCE =
            Pattern.compile("(?:(https?)://)?(?:\\[([^]]+)]|([^:/()]*[^:/().])\\.?)(?::(\\d{1,5}))?");

    /** The host and port in an endpoint's name. */
    record Address(String host, int port) {
        /** Null for "(others)", and for a name that was cut short. No pattern can vouch for those. */
        static @Nullable Address of(String endpoint) {
            Matcher parts = IN_EVIDENCE.matcher(endpoint.toLowerCase(Locale.ROOT));
            if (!parts.matches()) {
                return null;
            }
            int usualPort = "http".equals(parts.group(1)) ? 80 : 443;
            return new Address(
                    parts.group(parts.group(2) != null ? 2 : 3),
                    parts.group(4) == null ? usualPort : Integer.parseInt(parts.group(4)));
        }
    }

    static EndpointPattern parse(String text) {
        Matcher parts = WITH_PORT.matcher(text);
        boolean hasPort = parts.matches();
        HostPattern host = HostPattern.of(hasPort ? parts.group(1) : text);
        if (!host.wellFormed()) {
            throw new IllegalArgumentException(Terminal.quote(text) + " is not a host. Write one host or pattern, with"
                    + " no scheme or path, as in sqs.*.amazonaws.com or localhost:6379.");
        }
        Integer port = hasPort ? Integer.valueOf(parts.group(2)) : null;
        if (port != null && (port < 1 || port > 65_535)) {
            throw new IllegalArgumentException(
                    Terminal.quote(text) + " has no valid port. Give one from 1 to 65535, or none for all ports.");
        }
        return new EndpointPattern(text, host, port);
    }

    boolean matches(@Nullable Address address) {
        return address != null && (port == null || port == address.port) && host.matches(address.host);
    }

    @Override
    public String toString() {
        return text;
    }
}
