package io.github.pqtls.internal.address;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a host that is written as an address, and never asks DNS. Netty's NetUtil would list the interfaces on loading. */
public final class IpLiterals {
    private static final Pattern V4 = Pattern.compile("(0|[1-9]\\d{0,2})(\\.(0|[1-9]\\d{0,2})){3}");

    private IpLiterals() {}

    /** The address's 4 or 16 bytes, or null for anything else. An IPv6 address has no brackets. */
    public static byte @Nullable [] parse(String host) {
        if (host.indexOf(':') < 0) {
            return V4.matcher(host).matches() ? parseV4(host.split("\\.", -1)) : null;
        }
        try {
            // In brackets it cannot be taken for a name.
            return InetAddress.getByName("[" + host + "]").getAddress();
        } catch (UnknownHostException e) {
            return null;
        }
    }

    private static byte @Nullable [] parseV4(String[] parts) {
        byte[] address = new byte[parts.length];
        for (int i = 0; i < parts.length; i++) {
            int value = Integer.parseInt(parts[i]);
            if (value > 255) {
                return null;
            }
            address[i] = (byte) value;
        }
        return address;
    }
}
