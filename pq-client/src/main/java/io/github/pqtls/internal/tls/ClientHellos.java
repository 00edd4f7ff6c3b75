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
            SSLParameters parameters = engine.getSSLParameters();
            parameters.setServerNames(List.of(new SNIHostName(name)));
            // Left out, they stay as they are, and BoringSSL need not parse them again.
            parameters.setCipherSuites(null);
            parameters.setProtocols(null);
            engine.setSSLParameters(parameters);
        }
    }
}
