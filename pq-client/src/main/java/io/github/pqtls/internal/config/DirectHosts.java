package io.github.pqtls.internal.config;

import io.github.pqtls.internal.address.Endpoint;
import io.github.pqtls.internal.address.IpLiterals;
import java.math.BigInteger;
import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The endpoints that are reached without a proxy, in the forms that curl and Go accept. No name is resolved. */
final class DirectHosts {
    private static final Pattern WITH_PORT = Pattern.compile("(\\[.*]|[^:]*):(\\d{1,5})");
    private static final Pattern RANGE = Pattern.compile("(.*)/(\\d{1,3})");

    private final List<Predicate<Endpoint>> entries;

    DirectHosts(Collection<String> entries, boolean namesCoverSubdomains) {
        this.entries = entries.stream()
                .map(entry -> parse(entry.strip(), namesCoverSubdomains))
                .toList();
    }

    static DirectHosts listed(String list, boolean namesCoverSubdomains) {
        return new DirectHosts(
                Stream.of(list.split("[|,\\s]+"))
                        .filter(entry -> !entry.isEmpty())
                        .toList(),
                namesCoverSubdomains);
    }

    boolean isEmpty() {
        return entries.isEmpty();
    }

    boolean contains(Endpoint endpoint) {
        return entries.stream().anyMatch(entry -> entry.test(endpoint));
    }

    private static Predicate<Endpoint> parse(String entry, boolean subdomains) {
        Matcher withPort = WITH_PORT.matcher(entry);
        if (withPort.matches()) {
            int port = Integer.parseInt(withPort.group(2));
            return parse(withPort.group(1), subdomains).and(endpoint -> endpoint.port() == port);
        }
        Matcher range = RANGE.matcher(entry);
        byte[] network = IpLiterals.parse(
                HostPattern.of(range.matches() ? range.group(1) : entry).glob());
        if (network != null) {
            int bits = range.matches() ? Integer.parseInt(range.group(2)) : 8 * network.length;
            return endpoint -> within(IpLiterals.parse(endpoint.serverName()), network, bits);
        }
        HostPattern name = HostPattern.of(subdomains ? entry.replaceFirst("^\\.", "") : entry);
        HostPattern below = HostPattern.of("*." + name.glob());
        return endpoint -> name.matches(endpoint.serverName()) || (subdomains && below.matches(endpoint.serverName()));
    }

    private static boolean within(byte @Nullable [] address, byte[] network, int bits) {
        return address != null
                && address.length == network.length
                && new BigInteger(1, address).xor(new BigInteger(1, network)).bitLength() <= 8 * network.length - bits;
    }
}
