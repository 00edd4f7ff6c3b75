package io.github.pqtls.internal.policy;

import io.github.pqtls.Authentication;
import io.github.pqtls.CertificateAlgorithm;
import io.github.pqtls.CipherPreference;
import io.github.pqtls.Handshake;
import io.github.pqtls.NamedGroup;
import io.github.pqtls.TlsVersion;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Combines and compares preferences. */
final class Preferences {
    private Preferences() {}

    /** Null if no connection could be accepted by both. */
    static @Nullable CipherPreference bothAccept(CipherPreference one, CipherPreference other) {
        try {
            List<NamedGroup> groups = common(one.groups(), other.groups());
            boolean tls12 = one.minimumTlsVersion() == TlsVersion.TLS_1_2
                    && other.minimumTlsVersion() == TlsVersion.TLS_1_2
                    && !groups.stream().allMatch(NamedGroup::postQuantum);
            return CipherPreference.builder()
                    .groups(groups)
                    .minimumTlsVersion(tls12 ? TlsVersion.TLS_1_2 : TlsVersion.TLS_1_3)
                    .certificates(
                            common(one.certificates(), other.certificates()).toArray(CertificateAlgorithm[]::new))
                    .cipherSuites(
                            common(one.cipherSuites(), other.cipherSuites()).toArray(String[]::new))
                    .build();
        } catch (IllegalArgumentException nothingInCommon) {
            return null;
        }
    }

    /** Whether a connection that was made under one preference would have been accepted under another. */
    static boolean accepts(CipherPreference other, Handshake handshake, CipherPreference own) {
        // A handshake does not tell the kind of each signature, so every kind that it may have must be accepted.
        boolean certificates = own.certificates().stream()
                .filter(kind -> kind.postQuantum() || handshake.authentication() != Authentication.POST_QUANTUM)
                .allMatch(other.certificates()::contains);
        return certificates
                && handshake.tlsVersion().compareTo(other.minimumTlsVersion()) >= 0
                && other.groups().contains(handshake.group())
                && (other.cipherSuites().isEmpty() || other.cipherSuites().contains(handshake.cipherSuite()));
    }

    /** An empty collection sets no limit. */
    private static <T> List<T> common(Collection<T> one, Collection<T> other) {
        if (one.isEmpty() || other.isEmpty()) {
            return List.copyOf(one.isEmpty() ? other : one);
        }
        List<T> common = one.stream().filter(other::contains).toList();
        if (common.isEmpty()) {
            throw new IllegalArgumentException();
        }
        return common;
    }
}
