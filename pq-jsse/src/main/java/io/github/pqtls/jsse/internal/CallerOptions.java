package io.github.pqtls.jsse.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.pqtls.CipherPreference;
import io.github.pqtls.internal.tls.ClientHellos;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import javax.net.ssl.SNIServerName;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.StandardConstants;
import org.jspecify.annotations.Nullable;

/** What the client has set on one connection. It can narrow what the preference accepts, and never widen it. */
final class CallerOptions {
    static final List<String> PROTOCOLS = List.of("TLSv1.3", "TLSv1.2");

    /** From here through the engine and the context to their caller. */
    private static final int NEAR_FRAMES = 6;

    List<String> protocols = PROTOCOLS;
    List<String> suites = ClientHellos.SUITES;
    List<String> applicationProtocols = List.of();

    @Nullable
    List<SNIServerName> serverNames;

    /** That client, which the starter gives to Vault, uses no ALPN for HTTP/1.1. It is what creates the engine. */
    private final boolean ofTheJdksHttpClient = StackWalker.getInstance()
            .walk(frames -> frames.limit(NEAR_FRAMES)
                    .anyMatch(frame -> frame.getClassName().startsWith("jdk.internal.net.http.")));

    /** As JSSE does, a null list leaves that option as it was. */
    void set(SSLParameters parameters) {
        if (parameters.getAlgorithmConstraints() != null) {
            throw new IllegalArgumentException(
                    "PqSslContext cannot honour AlgorithmConstraints. Choose the groups with a "
                            + "CipherPreference, and limit certificates with a trust manager or jdk.certpath.disabledAlgorithms.");
        }
        if (parameters.getProtocols() != null) {
            protocols = listOf(parameters.getProtocols());
        }
        if (parameters.getCipherSuites() != null) {
            suites = listOf(parameters.getCipherSuites());
        }
        if (parameters.getServerNames() != null) {
            serverNames = parameters.getServerNames();
        }
        applicationProtocols = List.of(parameters.getApplicationProtocols());
    }

    SSLParameters toParameters() {
        SSLParameters parameters = new SSLParameters(suites.toArray(String[]::new), protocols.toArray(String[]::new));
        parameters.setEndpointIdentificationAlgorithm("HTTPS");
        parameters.setApplicationProtocols(applicationProtocols.toArray(String[]::new));
        parameters.setServerNames(serverNames);
        return parameters;
    }

    /** The name that the certificate must have: the one for SNI if the caller set one, or else the peer's. */
    @Nullable
    String nameToVerify(@Nullable String peerHost) {
        for (SNIServerName name : Objects.requireNonNullElse(serverNames, List.<SNIServerName>of())) {
            if (name.getType() == StandardConstants.SNI_HOST_NAME) {
                return new String(name.getEncoded(), UTF_8);
            }
        }
        return peerHost;
    }

    /** Whether the client has shown what the connection will carry. */
    boolean speaksHttp() {
        return ofTheJdksHttpClient || applicationProtocols.contains("h2") || applicationProtocols.contains("http/1.1");
    }

    /** The versions that both sides allow, and for which the caller has left a suite. */
    List<String> protocolsUnder(CipherPreference preference) {
        return Arrays.stream(ClientHellos.protocols(preference))
                .filter(protocols::contains)
                .filter(protocol -> usableSuites(preference).stream()
                        .anyMatch(suite -> suite.contains("_WITH_") == protocol.equals("TLSv1.2")))
                .toList();
    }

    List<String> usableSuites(CipherPreference preference) {
        return suites.stream().filter(ClientHellos.suites(preference)::contains).toList();
    }

    /** Names that are unknown here are kept and never used, since clients pass fixed lists that hold old ones. */
    static List<String> listOf(String @Nullable [] names) {
        if (names == null || Arrays.asList(names).contains(null)) {
            throw new IllegalArgumentException("A list of protocols or cipher suites must not be null, or hold null.");
        }
        return List.of(names);
    }
}
