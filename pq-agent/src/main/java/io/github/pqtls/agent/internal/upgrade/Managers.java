package io.github.pqtls.agent.internal.upgrade;

import io.github.pqtls.internal.tls.Handle;
import io.github.pqtls.internal.tls.Progress;
import io.github.pqtls.internal.tls.Session;
import java.io.IOException;
import java.security.Principal;
import java.security.PrivateKey;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.net.ssl.SSLContextSpi;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.X509ExtendedKeyManager;
import org.bouncycastle.asn1.ASN1Object;
import org.bouncycastle.tls.AlertDescription;
import org.bouncycastle.tls.CertificateEntry;
import org.bouncycastle.tls.CertificateRequest;
import org.bouncycastle.tls.CertificateStatus;
import org.bouncycastle.tls.CertificateStatusType;
import org.bouncycastle.tls.ClientCertificateType;
import org.bouncycastle.tls.ExtensionType;
import org.bouncycastle.tls.SignatureScheme;
import org.bouncycastle.tls.TlsAuthentication;
import org.bouncycastle.tls.TlsCredentials;
import org.bouncycastle.tls.TlsFatalAlert;
import org.bouncycastle.tls.TlsServerCertificate;
import org.bouncycastle.tls.TlsUtils;
import org.jspecify.annotations.Nullable;

/** Asks the context's trust and key managers, as the JDK does and about the socket or engine that the application holds. */
final class Managers implements TlsAuthentication {
    private static final int DSA_SHA1 = 0x0202;

    /** Before TLS 1.2 a server names no schemes. These stand for its kinds of key. */
    private static final List<Integer> UNNAMED =
            List.of(SignatureScheme.rsa_pkcs1_sha1, DSA_SHA1, SignatureScheme.ecdsa_sha1);

    private final SSLContextSpi context;
    private final Handle held;
    private final JdkHello hello;
    private final Crypto crypto;
    private final Session session;
    private final Supplier<Principal @Nullable []> issuers;

    Managers(
            SSLContextSpi context,
            Handle held,
            JdkHello hello,
            Crypto crypto,
            Session session,
            Supplier<Principal @Nullable []> issuers) {
        this.issuers = issuers;
        this.context = context;
        this.held = held;
        this.hello = hello;
        this.crypto = crypto;
        this.session = session;
    }

    @Override
    public void notifyServerCertificate(TlsServerCertificate server) throws IOException {
        X509Certificate[] chain = Stream.of(server.getCertificate().getCertificateList())
                .map(each -> ((JvmCertificate) each).certificate)
                .toArray(X509Certificate[]::new);
        session.progress = new Progress(
                hello.certificateSignatures, List.of(), stapled(server), session.progress.applicationProtocol());
        String suite = session.getCipherSuite();
        String type = suite.contains("_WITH_") ? suite.substring("TLS_".length(), suite.indexOf("_WITH_")) : "UNKNOWN";
        SSLSocket socket = held.socket();
        try {
            if (socket != null) {
                JdkInternals.trust(context).checkServerTrusted(chain.clone(), type, socket);
            } else {
                JdkInternals.trust(context).checkServerTrusted(chain.clone(), type, held.engine());
            }
        } catch (CertificateException e) {
            throw new TlsFatalAlert(AlertDescription.certificate_unknown, e);
        }
        session.peerChain = List.of(chain);
    }

    @Override
    public @Nullable TlsCredentials getClientCredentials(CertificateRequest request) throws IOException {
        List<Integer> servers = Signatures.schemes(request.getSupportedSignatureAlgorithms());
        List<Integer> forCertificates = Signatures.schemes(request.getSupportedSignatureAlgorithmsCert());
        Progress known = session.progress;
        session.progress = new Progress(
                known.ownSignatures(),
                Signatures.names(forCertificates.isEmpty() ? servers : forCertificates),
                known.statusResponses(),
                known.applicationProtocol());
        List<Integer> schemes = (request.getSupportedSignatureAlgorithms() == null
                        ? UNNAMED.stream()
                        : servers.stream().filter(hello.schemes::contains))
                .filter(scheme -> isWanted(scheme, request.getCertificateTypes()))
                .toList();
        String[] types = schemes.stream().map(Signatures::keyType).distinct().toArray(String[]::new);
        X509ExtendedKeyManager keys = JdkInternals.keys(context);
        SSLSocket socket = held.socket();
        String alias = socket != null
                ? keys.chooseClientAlias(types, issuers.get(), socket)
                : keys.chooseEngineClientAlias(types, issuers.get(), held.engine());
        PrivateKey key = alias == null ? null : keys.getPrivateKey(alias);
        X509Certificate[] chain = key == null ? null : keys.getCertificateChain(alias);
        if (key == null || chain == null || chain.length == 0) {
            return null;
        }
        Signer signer = Signer.of(crypto, request, schemes, key, chain);
        if (signer != null) {
            session.localChain = List.of(chain);
        }
        return signer;
    }

    /** TLS 1.3 has no list of kinds. */
    private static boolean isWanted(int scheme, short @Nullable [] kinds) {
        if (kinds == null) {
            return Signatures.servesTls13(scheme);
        }
        short kind = switch (Signatures.keyType(scheme)) {
            case "EC", "EdDSA" -> ClientCertificateType.ecdsa_sign;
            case "DSA" -> ClientCertificateType.dss_sign;
            default -> ClientCertificateType.rsa_sign;
        };
        return org.bouncycastle.util.Arrays.contains(kinds, kind);
    }

    /** The OCSP responses that the server sent along, which the JDK's trust manager uses if revocation is checked. */
    private static List<byte[]> stapled(TlsServerCertificate server) throws IOException {
        List<byte[]> responses = new ArrayList<>();
        CertificateStatus status = server.getCertificateStatus();
        if (status != null) {
            List<?> given = status.getStatusType() == CertificateStatusType.ocsp
                    ? List.of(status.getOCSPResponse())
                    : status.getOCSPResponseList();
            for (Object response : given) {
                responses.add(response == null ? new byte[0] : ((ASN1Object) response).getEncoded());
            }
            return responses;
        }
        for (CertificateEntry entry : server.getCertificate().getCertificateEntryList()) {
            byte[] data = TlsUtils.getExtensionData(entry.getExtensions(), ExtensionType.status_request);
            // A byte for its type, and three for its length.
            responses.add(data == null || data.length < 4 ? new byte[0] : Arrays.copyOfRange(data, 4, data.length));
        }
        return responses.stream().anyMatch(response -> response.length > 0) ? responses : List.of();
    }
}
