package io.github.pqtls.internal.crt;

import io.github.pqtls.CipherPreference;
import io.github.pqtls.NamedGroup;
import io.github.pqtls.TlsVersion;
import io.github.pqtls.internal.tls.ClientIdentity;
import io.github.pqtls.internal.tls.EngineConfig;
import java.security.cert.CertificateEncodingException;
import java.security.cert.X509Certificate;
import java.util.Base64;
import java.util.List;
import software.amazon.awssdk.crt.io.TlsCipherPreference;
import software.amazon.awssdk.crt.io.TlsContext;
import software.amazon.awssdk.crt.io.TlsContextOptions;

/** Maps a preference to the nearest of s2n-tls's fixed policies. The gate enforces the rest. */
final class CrtContexts {
    private static final Base64.Encoder BASE64 = Base64.getMimeEncoder(64, new byte[] {'\n'});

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
                    pem(List.of(config.trust().manager().getAcceptedIssuers())));
            ClientIdentity identity = config.identity();
            if (identity != null) {
                ClientIdentity.Key key = identity.keys().get(0);
                options.initMtls(
                        pem(key.chain().subList(0, 1)),
                        pem("PRIVATE KEY", key.privateKey().getEncoded()));
            }
            return new TlsContext(options);
        }
    }

    private static String pem(List<X509Certificate> certificates) throws CertificateEncodingException {
        StringBuilder text = new StringBuilder();
        for (X509Certificate certificate : certificates) {
            text.append(pem("CERTIFICATE", certificate.getEncoded()));
        }
        return text.toString();
    }

    private static String pem(String label, byte[] der) {
        return "-----BEGIN " + label + "-----\n" + BASE64.encodeToString(der) + "\n-----END " + label + "-----\n";
    }
}
