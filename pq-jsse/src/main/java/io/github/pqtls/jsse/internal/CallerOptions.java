package io.github.pqtls.jsse.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.pqtls.internal.tls.ClientHellos;
import io.github.pqtls.internal.tls.JdkTls;
import io.github.pqtls.internal.tls.Target;
import java.security.AlgorithmConstraints;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SNIServerName;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.StandardConstants;
import org.jspecify.annotations.Nullable;

/** What the client has set on one connection. It can narrow what the preference accepts, and never widen it. */
final class CallerOptions {
    static final List<String> PROTOCOLS = List.of("TLSv1.3", "TLSv1.2");

    /** From here through the engine and the context to their caller. */
    private static final int NEAR_FRAMES = 7;

    // From JDK 20 and 19 on.
    private static final String GROUPS = "NamedGroups";
    private static final String SCHEMES = "SignatureSchemes";

    /** The options that only a server heeds, or nobody. They are kept so that they read back. */
    final SSLParameters inert = new SSLParameters();

    List<String> protocols = PROTOCOLS;
    List<String> suites = ClientHellos.SUITES;
    List<String> applicationProtocols = List.of();

    @Nullable
    AlgorithmConstraints constraints;

    @Nullable
    List<String> groups;

    @Nullable
    List<String> schemes;

    private @Nullable List<SNIServerName> serverNames;
    private @Nullable String identification;

    /** That client, which the starter gives to Vault, uses no ALPN for HTTP/1.1. It is what creates the engine. */
    private final boolean ofTheJdksHttpClient = StackWalker.getInstance()
            .walk(frames -> frames.limit(NEAR_FRAMES)
                    .anyMatch(frame -> frame.getClassName().startsWith("jdk.internal.net.http.")));

    /** As in the JDK, a null list leaves that option as it was. */
    void set(SSLParameters parameters) {
        if (parameters.getProtocols() != null) {
            protocols = listOf(parameters.getProtocols());
        }
        if (parameters.getCipherSuites() != null) {
            suites = listOf(parameters.getCipherSuites());
        }
        if (parameters.getServerNames() != null) {
            serverNames = parameters.getServerNames();
        }
        if (parameters.getEndpointIdentificationAlgorithm() != null) {
            identification = parameters.getEndpointIdentificationAlgorithm();
        }
        constraints = parameters.getAlgorithmConstraints();
        groups = JdkTls.newer(parameters, GROUPS);
        schemes = JdkTls.newer(parameters, SCHEMES);
        applicationProtocols = List.of(parameters.getApplicationProtocols());
        copyInert(parameters, inert);
    }

    SSLParameters toParameters(@Nullable String peerHost) {
        SSLParameters parameters = new SSLParameters(suites.toArray(String[]::new), protocols.toArray(String[]::new));
        parameters.setEndpointIdentificationAlgorithm(identification);
        parameters.setApplicationProtocols(applicationProtocols.toArray(String[]::new));
        parameters.setAlgorithmConstraints(constraints);
        List<SNIServerName> names = serverNames(peerHost);
        parameters.setServerNames(names.isEmpty() ? serverNames : names);
        setNewer(parameters, GROUPS, groups);
        setNewer(parameters, SCHEMES, schemes);
        copyInert(inert, parameters);
        return parameters;
    }

    /** The name under which the server is known: the one for SNI if the caller set one, or else the peer's. */
    @Nullable
    String serverName(@Nullable String peerHost) {
        return hostNames(Objects.requireNonNullElse(serverNames, List.of())).stream()
                .map(name -> new String(name.getEncoded(), UTF_8))
                .findFirst()
                .orElse(peerHost);
    }

    Target target(String host, int port) {
        boolean identifies = identification != null && !identification.isEmpty();
        return new Target(host, port, hostNames(serverNames(host)), identifies, constraints, schemes);
    }

    /** Whether the client has shown what the connection will carry. */
    boolean speaksHttp() {
        return ofTheJdksHttpClient || applicationProtocols.contains("h2") || applicationProtocols.contains("http/1.1");
    }

    /** Names that are unknown here are kept and never used, since clients pass fixed lists that hold old ones. */
    static List<String> listOf(String @Nullable [] names) {
        if (names == null || Arrays.asList(names).contains(null)) {
            throw new IllegalArgumentException("A list of protocols or cipher suites must not be null, or hold null.");
        }
        return List.of(names);
    }

    /** Unless the caller says otherwise, the JDK sends the host's name if that has a dot. */
    private List<SNIServerName> serverNames(@Nullable String host) {
        if (serverNames != null) {
            return serverNames;
        }
        SNIHostName name = host == null ? null : Target.asServerName(host);
        return name != null && name.getAsciiName().contains(".") ? List.of(name) : List.of();
    }

    private static List<SNIServerName> hostNames(List<SNIServerName> names) {
        return names.stream()
                .filter(name -> name.getType() == StandardConstants.SNI_HOST_NAME)
                .<SNIServerName>map(name -> name instanceof SNIHostName ? name : new SNIHostName(name.getEncoded()))
                .toList();
    }

    private static void copyInert(SSLParameters from, SSLParameters to) {
        if (from.getNeedClientAuth()) {
            to.setNeedClientAuth(true);
        } else {
            to.setWantClientAuth(from.getWantClientAuth());
        }
        to.setUseCipherSuitesOrder(from.getUseCipherSuitesOrder());
        to.setSNIMatchers(from.getSNIMatchers());
        to.setMaximumPacketSize(from.getMaximumPacketSize());
    }

    private static void setNewer(SSLParameters parameters, String list, @Nullable List<String> names) {
        if (names != null) {
            JdkTls.setNewer(parameters, list, names.toArray(String[]::new));
        }
    }
}
