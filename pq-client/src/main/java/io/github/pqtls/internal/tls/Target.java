package io.github.pqtls.internal.tls;

import io.github.pqtls.internal.address.Endpoint;
import io.github.pqtls.internal.address.IpLiterals;
import java.security.AlgorithmConstraints;
import java.util.List;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SNIServerName;
import javax.net.ssl.SSLParameters;
import org.jspecify.annotations.Nullable;

/**
 * The server that one handshake is with, and what the client asks of that handshake besides the preference.
 *
 * @param serverNames for SNI, which is left out if there are none
 * @param identifies whether the client itself has asked for a check of the host name. One is made either way.
 * @param signatureSchemes null for the library's own
 */
public record Target(
        String host,
        int port,
        List<SNIServerName> serverNames,
        boolean identifies,
        @Nullable AlgorithmConstraints constraints,
        @Nullable List<String> signatureSchemes) {

    /** Unlike the JDK it sends a name that lacks a dot, because s2n-tls does, and servers route on it. */
    public static Target of(Endpoint endpoint) {
        SNIHostName name = asServerName(endpoint.serverName());
        return new Target(
                endpoint.serverName(), endpoint.port(), name == null ? List.of() : List.of(name), true, null, null);
    }

    /** Null for an address, and for a name that SNI cannot carry, such as one with an underscore. */
    public static @Nullable SNIHostName asServerName(String host) {
        try {
            return IpLiterals.parse(host) != null
                    ? null
                    : new SNIHostName(host.endsWith(".") ? host.substring(0, host.length() - 1) : host);
        } catch (IllegalArgumentException illegal) {
            return null;
        }
    }

    public static boolean fitsSni(String host) {
        try {
            var unused = new SNIHostName(host);
            return true;
        } catch (IllegalArgumentException e) {
            return false;
        }
    }

    /** New ones each time. They leave an engine's suites and versions as they are. */
    SSLParameters parameters() {
        SSLParameters parameters = new SSLParameters();
        parameters.setEndpointIdentificationAlgorithm("HTTPS");
        parameters.setServerNames(serverNames);
        parameters.setAlgorithmConstraints(constraints);
        return parameters;
    }
}
