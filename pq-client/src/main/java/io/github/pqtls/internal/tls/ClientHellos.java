package io.github.pqtls.internal.tls;

import io.github.pqtls.CipherPreference;
import io.github.pqtls.NamedGroup;
import io.github.pqtls.TlsVersion;
import java.util.List;
import java.util.regex.Pattern;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;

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

    private static final Pattern SINGLE_LABEL = Pattern.compile("[a-z]([a-z0-9-]{0,61}[a-z0-9])?");

    private ClientHellos() {}

    public static String[] protocols(CipherPreference preference) {
        return preference.minimumTlsVersion() == TlsVersion.TLS_1_3
                ? new String[] {"TLSv1.3"}
                : new String[] {"TLSv1.3", "TLSv1.2"};
    }

    public static List<String> suites(CipherPreference preference) {
        return preference.cipherSuites().isEmpty() ? SUITES : preference.cipherSuites();
    }

    static String[] names(List<NamedGroup> groups) {
        return groups.stream().map(NamedGroup::ianaName).toArray(String[]::new);
    }

    /** Left to themselves, the engines send no SNI for a name that lacks a dot. s2n-tls does, and servers route on it. */
    static void nameServer(SSLEngine engine, String name) {
        if (SINGLE_LABEL.matcher(name).matches()) {
            // New parameters leave the suites and protocols as they are, and spare BoringSSL parsing them again.
            SSLParameters parameters = new SSLParameters();
            parameters.setEndpointIdentificationAlgorithm("HTTPS");
            parameters.setServerNames(List.of(new SNIHostName(name)));
            engine.setSSLParameters(parameters);
        }
    }
}
