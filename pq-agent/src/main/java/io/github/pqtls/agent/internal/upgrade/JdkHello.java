package io.github.pqtls.agent.internal.upgrade;

import io.github.pqtls.internal.tls.JdkTls;
import io.github.pqtls.internal.tls.Session;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.security.AlgorithmConstraints;
import java.security.GeneralSecurityException;
import java.util.Arrays;
import java.util.Hashtable;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SNIServerName;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.TrustManager;
import org.bouncycastle.tls.CipherSuite;
import org.bouncycastle.tls.ClientHello;
import org.bouncycastle.tls.ExtensionType;
import org.bouncycastle.tls.ProtocolVersion;
import org.bouncycastle.tls.TlsExtensionsUtils;
import org.jspecify.annotations.Nullable;

/**
 * What the JDK would have offered. Its engine is made to write a ClientHello, and ours copies that. So every property,
 * disabled algorithm and constraint has the effect that it had, and we need to know none of them.
 */
@SuppressWarnings("JdkObsolete") // BouncyCastle's API has these collections.
final class JdkHello {
    /** The rest are written for each connection, or concern resumption, which BouncyCastle lacks. */
    private static final Set<Integer> COPIED = Set.of(
            ExtensionType.max_fragment_length,
            ExtensionType.status_request,
            ExtensionType.status_request_v2,
            ExtensionType.ec_point_formats,
            ExtensionType.signature_algorithms,
            ExtensionType.signature_algorithms_cert);

    private static final int MOST_KEPT = 64;
    private static final int RECORD_HEADER = 5;
    private static final int MESSAGE_HEADER = 4;

    /** Writing one costs the JDK two key pairs. */
    private static final Map<List<?>, Optional<JdkHello>> KEPT = new ConcurrentHashMap<>();

    /** It has no sessions, so its hellos do not depend on a host. */
    private static final SSLContext WRITER = writer();

    static final AlgorithmConstraints JVM_RULES =
            WRITER.getDefaultSSLParameters().getAlgorithmConstraints();

    final ProtocolVersion[] versions;
    final int[] suites;
    final int[] groups;

    /** The signature schemes for the handshake, and those for certificates. */
    final List<Integer> schemes;

    final List<String> certificateSignatures;
    final boolean compatibilityMode;
    private final Hashtable<Integer, byte[]> extensions;

    @SuppressWarnings("unchecked")
    private JdkHello(ClientHello hello) throws IOException {
        extensions = hello.getExtensions();
        versions = TlsExtensionsUtils.getSupportedVersionsExtensionClient(extensions);
        suites =
                IntStream.of(hello.getCipherSuites()).filter(JdkHello::isSpoken).toArray();
        groups = Objects.requireNonNullElse(TlsExtensionsUtils.getSupportedGroupsExtension(extensions), new int[0]);
        schemes = Signatures.schemes(TlsExtensionsUtils.getSignatureAlgorithmsExtension(extensions));
        List<Integer> forCertificates =
                Signatures.schemes(TlsExtensionsUtils.getSignatureAlgorithmsCertExtension(extensions));
        certificateSignatures = Signatures.names(forCertificates.isEmpty() ? schemes : forCertificates);
        compatibilityMode = hello.getSessionID().length > 0;
    }

    /** Null if it would offer no TLS 1.3, or fail. */
    static @Nullable JdkHello of(SSLParameters parameters) {
        if (!List.of(parameters.getProtocols()).contains("TLSv1.3")) {
            return null;
        }
        if (!JVM_RULES.equals(parameters.getAlgorithmConstraints())) {
            // An application's constraints may answer otherwise next time.
            return written(parameters).orElse(null);
        }
        List<?> key = Arrays.asList(
                List.of(parameters.getProtocols()),
                List.of(parameters.getCipherSuites()),
                parameters.getMaximumPacketSize(),
                JdkTls.newer(parameters, "NamedGroups"),
                JdkTls.newer(parameters, "SignatureSchemes"));
        Optional<JdkHello> hello = KEPT.get(key);
        if (hello == null) {
            hello = written(parameters);
            if (KEPT.size() < MOST_KEPT) {
                KEPT.put(key, hello);
            }
        }
        return hello.orElse(null);
    }

    boolean has(int extension) {
        return extensions.containsKey(extension);
    }

    Hashtable<Integer, byte[]> copiedExtensions() {
        Hashtable<Integer, byte[]> copy = new Hashtable<>(extensions);
        copy.keySet().retainAll(COPIED);
        return copy;
    }

    private static Optional<JdkHello> written(SSLParameters parameters) {
        List<SNIServerName> names = parameters.getServerNames();
        SSLEngine engine = WRITER.createSSLEngine();
        engine.setUseClientMode(true);
        // Whether this name is sent shows whether SNI is turned on.
        parameters.setServerNames(List.of(new SNIHostName("any.invalid")));
        engine.setSSLParameters(parameters);
        parameters.setServerNames(names);
        try {
            ByteArrayOutputStream message = new ByteArrayOutputStream();
            ByteBuffer record = ByteBuffer.allocate(Session.LARGEST_RECORD);
            while (engine.wrap(ByteBuffer.allocate(0), record.clear()).bytesProduced() > 0) {
                message.write(record.array(), RECORD_HEADER, record.position() - RECORD_HEADER);
            }
            ClientHello hello = ClientHello.parse(
                    new ByteArrayInputStream(message.toByteArray(), MESSAGE_HEADER, message.size()), null);
            return ProtocolVersion.contains(
                            TlsExtensionsUtils.getSupportedVersionsExtensionClient(hello.getExtensions()),
                            ProtocolVersion.TLSv13)
                    ? Optional.of(new JdkHello(hello))
                    : Optional.empty();
        } catch (IOException e) {
            // The JDK's engine takes the connection, and says what is wrong.
            return Optional.empty();
        }
    }

    /** BouncyCastle has no RC4 and no ECDH with a fixed key, and adds the mark for renegotiation itself. */
    private static boolean isSpoken(int suite) {
        String name = JdkInternals.suiteName(suite);
        return !CipherSuite.isSCSV(suite)
                && Stream.of("_RC4_", "_DES_", "EXPORT", "TLS_ECDH_ECDSA", "TLS_ECDH_RSA")
                        .noneMatch(name::contains);
    }

    private static SSLContext writer() {
        try {
            SSLContext context = SSLContext.getInstance("TLS", "SunJSSE");
            context.init(null, new TrustManager[0], null);
            return context;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}
