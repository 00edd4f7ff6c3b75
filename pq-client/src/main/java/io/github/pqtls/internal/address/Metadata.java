package io.github.pqtls.internal.address;

import java.util.HexFormat;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A cloud's metadata service, which tells a machine who it is, and has no TLS. */
public final class Metadata {
    /**
     * 169.254.169.254 in all clouds; 169.254.170.2 and .23 in ECS and EKS; fd00:ec2::254 and ::23 in AWS; fd20:ce::254 in
     * Google's. A name could lead anywhere, so only these addresses count.
     */
    private static final Set<String> ADDRESSES = Set.of(
            "a9fea9fe",
            "a9feaa02",
            "a9feaa17",
            "fd000ec2000000000000000000000254",
            "fd000ec2000000000000000000000023",
            "fd2000ce000000000000000000000254");

    private Metadata() {}

    /** False for null, which stands for a host that is no address. */
    public static boolean isAt(byte @Nullable [] address) {
        return address != null && ADDRESSES.contains(HexFormat.of().formatHex(address));
    }

    /** Whether it is such a service, or an imitation on this machine could be. */
    public static boolean mayBeAt(Endpoint endpoint) {
        byte[] address = IpLiterals.parse(endpoint.serverName());
        return endpoint.serverName().equals("localhost")
                || isAt(address)
                || (address != null && HexFormat.of().formatHex(address).matches("7f.{6}|0{31}1"));
    }
}
