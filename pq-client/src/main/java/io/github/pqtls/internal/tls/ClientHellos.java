package io.github.pqtls.internal.tls;

import io.github.pqtls.CipherPreference;
import io.github.pqtls.TlsVersion;
import java.util.List;
import java.util.regex.Pattern;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;

/** What every provider puts into its ClientHello. */
final class ClientHellos {
    private static final Pattern SINGLE_LABEL = Pattern.compile("[a-z]([a-z0-9-]{0,61}[a-z0-9])?");

    private ClientHellos() {}

    static String[] protocols(CipherPreference preference) {
        return preference.minimumTlsVersion() == TlsVersion.TLS_1_3
                ? new String[] {"TLSv1.3"}
                : new String[] {"TLSv1.3", "TLSv1.2"};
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
