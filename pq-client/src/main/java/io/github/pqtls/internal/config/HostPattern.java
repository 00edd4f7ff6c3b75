package io.github.pqtls.internal.config;

import io.github.pqtls.internal.address.IpLiterals;
import java.util.Arrays;
import java.util.Locale;

/** A host name or address in which {@code *} stands for any characters. */
public record HostPattern(String glob) {
    public static HostPattern of(String text) {
        return new HostPattern(text.strip()
                .toLowerCase(Locale.ROOT)
                .replaceAll("^\\[(.*)]$", "$1")
                .replaceAll("\\.$", ""));
    }

    /** False for a URL, a host with a port, or a list: all of them would silently match nothing. */
    public boolean wellFormed() {
        return glob.matches("[a-z0-9*._-]+|[0-9a-f*.]*(:[0-9a-f*.]*){2,8}");
    }

    public boolean matches(String host) {
        String[] parts = glob.split("\\*", -1);
        if (parts.length == 1) {
            // An IPv6 address has several spellings.
            byte[] address = glob.contains(":") ? IpLiterals.parse(glob) : null;
            return host.equals(glob) || (address != null && Arrays.equals(address, IpLiterals.parse(host)));
        }
        if (!host.startsWith(parts[0])) {
            return false;
        }
        int from = parts[0].length();
        for (int i = 1; i < parts.length - 1; i++) {
            int at = host.indexOf(parts[i], from);
            if (at < 0) {
                return false;
            }
            from = at + parts[i].length();
        }
        return host.substring(from).endsWith(parts[parts.length - 1]);
    }
}
