package io.github.pqtls.internal.tls;

import io.github.pqtls.internal.address.IpLiterals;
import io.github.pqtls.internal.gate.Reason;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Objects;
import javax.net.ssl.SSLEngine;
import org.jspecify.annotations.Nullable;

/** Checks that a certificate is for the host. */
final class HostNames {
    private static final int MOST_SHOWN = 8;

    private HostNames() {}

    /**
     * Null if it is. The JDK rejects a name that DNS does not allow, such as one with an underscore, but only for a
     * client that asks it to check names. For any other client, the certificate just has to list that name.
     */
    static @Nullable Reason whyNot(X509Certificate leaf, String authType, SSLEngine engine, boolean identifies) {
        try {
            // The JDK has no public check. With the leaf as its own anchor, the name is all that is left to fail.
            Trust.anchoredAt(List.of(leaf)).checkServerTrusted(new X509Certificate[] {leaf}, authType, engine);
            return null;
        } catch (CertificateException e) {
            String host = Objects.requireNonNullElseGet(
                    engine.getPeerHost(), () -> engine.getHandshakeSession().getPeerHost());
            List<String> names = namesOf(leaf);
            if (!isIllegal(host) || !lists(names, host)) {
                return new Reason(
                        Reason.Kind.WRONG_NAME,
                        "the server's certificate is for "
                                + (names.isEmpty()
                                        ? leaf.getSubjectX500Principal()
                                        : names.stream().limit(MOST_SHOWN).toList())
                                + ", not for the host name " + host,
                        "Check the endpoint, or use a name that the certificate lists");
            }
            return identifies
                    ? new Reason(
                            Reason.Kind.WRONG_NAME,
                            "the JDK does not accept " + host + " as a host name, even though the certificate lists it",
                            "Use a name of letters, digits, hyphens and dots")
                    : null;
        }
    }

    static boolean isIllegal(String host) {
        return Target.asServerName(host) == null && IpLiterals.parse(host.replaceAll("^\\[|]$", "")) == null;
    }

    private static boolean lists(List<String> names, String host) {
        return names.stream()
                .anyMatch(name -> name.equalsIgnoreCase(host)
                        || (host.indexOf('.') > 0 && name.equalsIgnoreCase("*" + host.substring(host.indexOf('.')))));
    }

    private static List<String> namesOf(X509Certificate leaf) {
        return Certificates.alternativeNames(leaf).stream()
                .filter(Certificates::namesAHost)
                .map(name -> (String) name.get(1))
                .toList();
    }
}
