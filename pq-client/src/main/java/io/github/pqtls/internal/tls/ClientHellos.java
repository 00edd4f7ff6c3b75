package io.github.pqtls.internal.tls;

import io.github.pqtls.CipherPreference;
import io.github.pqtls.NamedGroup;
import io.github.pqtls.TlsVersion;
import java.util.List;
import java.util.Locale;

/** What every provider puts into its ClientHello. */
public final class ClientHellos {
    /** Forward-secret suites only. */
    public static final List<String> SUITES = List.of(
            "TLS_AES_128_GCM_SHA256",
            "TLS_AES_256_GCM_SHA384",
            "TLS_CHACHA20_POLY1305_SHA256",
            "TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256",
            "TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256",
            "TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384",
            "TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384",
            "TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305_SHA256",
            "TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305_SHA256");

    private ClientHellos() {}

    public static String[] protocols(CipherPreference preference) {
        return preference.minimumTlsVersion() == TlsVersion.TLS_1_3
                ? new String[] {"TLSv1.3"}
                : new String[] {"TLSv1.3", "TLSv1.2"};
    }

    public static List<String> suites(CipherPreference preference) {
        return preference.cipherSuites().isEmpty() ? SUITES : preference.cipherSuites();
    }

    /** The JCA's name for one of TLS's signature schemes, such as SHA256withECDSA for ecdsa_secp256r1_sha256. */
    public static String jcaName(String scheme) {
        if (scheme.startsWith("rsa_pss")) {
            return "RSASSA-PSS";
        }
        String digest = scheme.substring(scheme.lastIndexOf('_') + 1).toUpperCase(Locale.ROOT);
        return scheme.startsWith("ed")
                ? "Ed" + scheme.substring(2)
                : digest + "with" + scheme.replaceFirst("_.*", "").toUpperCase(Locale.ROOT);
    }

    static String[] names(List<NamedGroup> groups) {
        return groups.stream().map(NamedGroup::ianaName).toArray(String[]::new);
    }
}
