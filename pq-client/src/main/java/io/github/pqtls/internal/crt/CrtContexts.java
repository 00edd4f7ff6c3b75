package io.github.pqtls.internal.crt;

import io.github.pqtls.CipherPreference;
import io.github.pqtls.NamedGroup;
import io.github.pqtls.TlsVersion;
import io.github.pqtls.internal.tls.ClientIdentity;
import io.github.pqtls.internal.tls.EngineConfig;
import io.github.pqtls.internal.tls.Pem;
import java.security.cert.CertificateEncodingException;
import java.util.List;
import software.amazon.awssdk.crt.io.TlsCipherPreference;
import software.amazon.awssdk.crt.io.TlsContext;
import software.amazon.awssdk.crt.io.TlsContextOptions;

/** Maps a preference to the nearest of s2n-tls's fixed policies. The gate enforces the rest. */
final class CrtContexts {
    private CrtContexts() {}

    static TlsContext create(CipherPreference preference, EngineConfig config) throws CertificateEncodingException {
        try (TlsContextOptions options = TlsContextOptions.createDefaultClient()) {
            options.withVerifyPeer(true);
            if (preference.groups().stream().noneMatch(NamedGroup::postQuantum)) {
                // The one policy with no ML-KEM that also stops at TLS 1.2.
                options.withCipherPreference(TlsCipherPreference.TLS_CIPHER_PREF_TLSv1_2_2025);
            } else {
                // A minimum version cannot be combined with a cipher preference, and has the hybrids without one.
                options.withMinimumTlsVersion(
                        preference.minimumTlsVersion() == TlsVersion.TLS_1_3
                                ? TlsContextOptions.TlsVersions.TLSv1_3
                                : TlsContextOptions.TlsVersions.TLSv1_2);
            }
            // Always the JVM's trust, never the operating system's, so that all engines trust alike.
            options.overrideDefaultTrustStore(
                    Pem.of(List.of(config.trust().manager().getAcceptedIssuers())));
            ClientIdentity identity = config.identity();
            if (identity != null) {
                ClientIdentity.Key key = identity.keys().get(0);
                options.initMtls(Pem.of(key.chain().subList(0, 1)), Pem.of(key.privateKey()));
            }
            return new TlsContext(options);
        }
    }
}
