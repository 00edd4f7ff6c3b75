package io.github.pqtls.cli.probe;

import io.github.pqtls.cli.text.Terminal;
import io.github.pqtls.cli.text.TextFile;
import io.github.pqtls.internal.address.Endpoint;
import io.netty.util.NetUtil;
import java.net.IDN;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads one host, host:port or URL. */
final class EndpointName {
    private static final Pattern FORM = Pattern.compile(
            "(?:([A-Za-z][A-Za-z0-9+.-]*)://)?(\\[[^\\]]*]|[^\\[\\]:/?#@]+)(?::([^/?#]*))?(?:[/?#].*)?");

    private EndpointName() {}

    /** The exception's message starts with the quoted entry. */
    static Endpoint parse(String entry) {
        String text = TextFile.tidy(entry);
        if (text.indexOf(':') != text.lastIndexOf(':') && NetUtil.isValidIpV6Address(text)) {
            return Endpoint.of("https", text, -1);
        }
        if (text.contains("@") && !text.matches("(?:\\w+://)?[^:/@]+(?::\\d+)?/.*")) {
            throw bad(
                    "***" + text.substring(text.lastIndexOf('@')), "has a user name. Leave it out: no request is sent");
        }
        Matcher form = FORM.matcher(text);
        if (!form.matches()) {
            throw bad(entry, "is not an endpoint. Write host, host:port or https://host:port");
        }
        String scheme = Objects.requireNonNullElse(form.group(1), "https");
        if (!scheme.matches("(?i)https?")) {
            throw bad(entry, "is not an HTTPS URL. Write host, host:port or https://host:port");
        }
        String port = form.group(3);
        int number = port != null && port.matches("\\d{1,5}") ? Integer.parseInt(port) : -1;
        if (port != null && (number < 1 || number > 65535)) {
            throw bad(entry, "has no valid port. Write host:port, with a port from 1 to 65535");
        }
        return Endpoint.of(scheme, host(entry, form.group(2)), number);
    }

    private static String host(String entry, String host) {
        // A resolver would read "8443", "10.1" or "010.0.0.1" as some other address.
        if (host.matches("[\\d.]+|\\[.*")) {
            boolean valid = host.startsWith("[")
                    ? NetUtil.isValidIpV6Address(host)
                    : NetUtil.isValidIpV4Address(host) && !host.matches("(.*\\.)?0\\d.*");
            if (!valid) {
                throw bad(entry, "is not a valid IP address. Write one as 192.0.2.1:443 or [2001:db8::1]:443");
            }
            return host;
        }
        String ascii;
        try {
            ascii = IDN.toASCII(host, IDN.USE_STD3_ASCII_RULES);
        } catch (IllegalArgumentException e) {
            ascii = "";
        }
        if (ascii.isEmpty() || ascii.length() > 254) {
            throw bad(entry, "is not a valid host name. Use letters, digits, hyphens and dots");
        }
        return ascii;
    }

    private static IllegalArgumentException bad(String entry, String problem) {
        return new IllegalArgumentException(Terminal.quote(entry) + " " + problem + ".");
    }
}
