package io.github.pqtls.internal.tls;

import java.util.List;
import java.util.stream.Stream;
import javax.net.ssl.ExtendedSSLSession;
import javax.net.ssl.SSLEngine;
import org.jspecify.annotations.Nullable;

/** What a library knows of a handshake by the time it asks a manager. Signatures have their JCA names. */
public record Progress(
        List<String> ownSignatures,
        List<String> serverSignatures,
        List<byte[]> statusResponses,
        @Nullable String applicationProtocol) {
    static final Progress NONE = new Progress(List.of(), List.of(), List.of(), null);

    static Progress of(SSLEngine library) {
        ExtendedSSLSession session = (ExtendedSSLSession) library.getHandshakeSession();
        return new Progress(
                listOf(session.getLocalSupportedSignatureAlgorithms()),
                // BouncyCastle has a name of its own for each size.
                listOf(session.getPeerSupportedSignatureAlgorithms()).stream()
                        .map(name -> name.endsWith("RSAandMGF1") ? "RSASSA-PSS" : name)
                        .distinct()
                        .toList(),
                session.getStatusResponses(),
                library.getHandshakeApplicationProtocol());
    }

    /** The kinds of classical client key that the server takes, in its order and with the JDK's names. */
    String[] keyTypes() {
        Stream<String> usual = serverSignatures.stream().flatMap(signature -> {
            if (signature.contains("ECDSA")) {
                return Stream.of("EC");
            }
            return signature.startsWith("Ed")
                    ? Stream.of("EdDSA")
                    : Stream.of("RSA").filter(signature::contains);
        });
        // That signature has one name for two kinds of key, and few servers take the second.
        return Stream.concat(usual, Stream.of("RSASSA-PSS").filter(serverSignatures::contains))
                .distinct()
                .toArray(String[]::new);
    }

    private static List<String> listOf(String @Nullable [] names) {
        return names == null ? List.of() : List.of(names);
    }
}
