package io.github.pqtls.internal.tls;

import io.github.pqtls.CertificateAlgorithm;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.security.auth.x500.X500Principal;
import org.jspecify.annotations.Nullable;

/**
 * The certificates that a server sent, as far as some kinds of signature go. A trust manager does not say which path it
 * validated. So it is shown only the certificates that have such a signature, and any path that it finds has no other.
 */
final class ServerChain {
    private final X509Certificate[] sent;
    private final Set<CertificateAlgorithm> kinds;
    private final Supplier<X509Certificate[]> trusted;

    ServerChain(X509Certificate[] sent, Set<CertificateAlgorithm> kinds, Supplier<X509Certificate[]> trusted) {
        this.trusted = trusted;
        this.sent = sent;
        this.kinds = kinds;
    }

    /** Whether the server's own certificate has a key and a signature of these kinds. */
    boolean hasUsableLeaf() {
        return kinds.contains(Certificates.algorithmOf(sent[0].getPublicKey())) && isUsable(sent[0]);
    }

    /** What a trust manager may see, given a usable leaf. */
    X509Certificate[] usable() {
        return Stream.of(sent).filter(this::isUsable).toArray(X509Certificate[]::new);
    }

    /**
     * Why no path can be of these kinds, completing "The server ...", or null. This goes by names alone, so it only ever
     * refuses: it gives the reason, and it holds for a trust manager that validates no path at all.
     */
    @Nullable
    String whyNoPath() {
        if (!kinds.contains(Certificates.algorithmOf(sent[0].getPublicKey()))) {
            return "has a certificate with an " + Certificates.keyName(sent[0]) + " key";
        }
        X509Certificate weak = isUsable(sent[0]) ? weakIssuer() : sent[0];
        return weak == null
                ? null
                : "has a certificate for " + weak.getSubjectX500Principal() + " that " + weak.getIssuerX500Principal()
                        + " signed with " + Certificates.signatureName(weak);
    }

    /** A certificate of another kind that the way up leads to, unless another way ends at a trusted one. */
    private @Nullable X509Certificate weakIssuer() {
        if (usable().length == sent.length) {
            return null;
        }
        List<X500Principal> anchors = Stream.of(trusted.get())
                .map(X509Certificate::getSubjectX500Principal)
                .toList();
        List<X509Certificate> reached = new ArrayList<>(List.of(sent[0]));
        X509Certificate weak = null;
        for (int i = 0; i < reached.size(); i++) {
            X500Principal issuer = reached.get(i).getIssuerX500Principal();
            if (anchors.contains(issuer)) {
                return null;
            }
            for (X509Certificate next : sent) {
                if (next.getSubjectX500Principal().equals(issuer) && !reached.contains(next)) {
                    if (isUsable(next)) {
                        reached.add(next);
                    } else {
                        weak = next;
                    }
                }
            }
        }
        return weak;
    }

    /** Nobody checks the signature on a leaf that is itself trusted. */
    private boolean isUsable(X509Certificate certificate) {
        return kinds.contains(Certificates.signatureOf(certificate))
                || (certificate.equals(sent[0]) && Arrays.asList(trusted.get()).contains(certificate));
    }
}
