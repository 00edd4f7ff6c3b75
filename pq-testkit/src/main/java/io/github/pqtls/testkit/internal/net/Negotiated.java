package io.github.pqtls.testkit.internal.net;

import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Optional;

/** The outcome of a handshake. */
public record Negotiated(
        String tlsVersion,
        String group,
        String cipherSuite,
        boolean postQuantum,
        boolean resumed,
        boolean helloRetryRequest,
        List<String> offeredGroups,
        Optional<String> serverName,
        Optional<X509Certificate> clientCertificate) {}
