package io.github.pqtls.testkit.internal.tls;

import io.github.pqtls.testkit.internal.pki.Keys;
import io.github.pqtls.testkit.internal.pki.Leaf;
import java.security.cert.X509Certificate;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How the endpoint speaks TLS. A {@code classicalEvery} of zero means never. */
public record TlsOptions(
        List<Group> groups,
        boolean tls12Only,
        int classicalEvery,
        boolean sessionTickets,
        Leaf leaf,
        @Nullable X509Certificate clientCa) {
    public TlsOptions {
        if (tls12Only && groups.stream().allMatch(Group::postQuantum)) {
            throw new IllegalArgumentException(
                    "tls12Only() contradicts groups " + groups + ": TLS 1.2 needs x25519, secp256r1 or secp384r1");
        }
        if (usesMlDsa(leaf, clientCa) && (tls12Only || groups.contains(Group.X25519_KYBER768_DRAFT00))) {
            throw new IllegalArgumentException("ML-DSA certificates cannot be combined with "
                    + (tls12Only ? "tls12Only()" : Group.X25519_KYBER768_DRAFT00) + ": use RSA_2048 or EC_P256");
        }
    }

    boolean usesMlDsa() {
        return usesMlDsa(leaf, clientCa);
    }

    private static boolean usesMlDsa(Leaf leaf, @Nullable X509Certificate clientCa) {
        return Keys.isMlDsa(leaf.privateKey()) || (clientCa != null && Keys.isMlDsa(clientCa.getPublicKey()));
    }
}
