package io.github.pqtls.testkit.internal.tls;

import static java.util.Objects.requireNonNull;

import io.github.pqtls.testkit.internal.net.Connection;
import io.github.pqtls.testkit.internal.pki.BouncyCastleJars;
import io.github.pqtls.testkit.internal.pki.Pem;
import io.github.pqtls.testkit.internal.pki.Trust;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.security.NoSuchAlgorithmException;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Map;
import java.util.Vector;
import org.bouncycastle.crypto.params.AsymmetricKeyParameter;
import org.bouncycastle.crypto.util.PrivateKeyFactory;
import org.bouncycastle.tls.AlertDescription;
import org.bouncycastle.tls.Certificate;
import org.bouncycastle.tls.CertificateEntry;
import org.bouncycastle.tls.CertificateRequest;
import org.bouncycastle.tls.CipherSuite;
import org.bouncycastle.tls.DefaultTlsServer;
import org.bouncycastle.tls.NamedGroup;
import org.bouncycastle.tls.ProtocolVersion;
import org.bouncycastle.tls.SecurityParameters;
import org.bouncycastle.tls.SignatureAndHashAlgorithm;
import org.bouncycastle.tls.SignatureScheme;
import org.bouncycastle.tls.TlsCredentials;
import org.bouncycastle.tls.TlsFatalAlert;
import org.bouncycastle.tls.TlsUtils;
import org.bouncycastle.tls.crypto.TlsCertificate;
import org.bouncycastle.tls.crypto.TlsCryptoParameters;
import org.bouncycastle.tls.crypto.TlsKemConfig;
import org.bouncycastle.tls.crypto.impl.bc.BcDefaultTlsCredentialedSigner;
import org.bouncycastle.tls.crypto.impl.bc.BcTlsCrypto;
import org.jspecify.annotations.Nullable;
import shaded.pqtls.io.netty.channel.ChannelHandler;

/** The engine for what BoringSSL lacks: the hybrids on NIST curves, and ML-DSA. TLS 1.3 only, with no resumption. */
@SuppressWarnings("JdkObsolete") // BouncyCastle's API takes Vectors.
final class BouncyCastleEngine {
    private static final Map<Integer, String> CIPHER_SUITES = Map.of(
            CipherSuite.TLS_AES_128_GCM_SHA256, "TLS_AES_128_GCM_SHA256",
            CipherSuite.TLS_AES_256_GCM_SHA384, "TLS_AES_256_GCM_SHA384",
            CipherSuite.TLS_CHACHA20_POLY1305_SHA256, "TLS_CHACHA20_POLY1305_SHA256");

    private static final List<Integer> CLIENT_SIGNATURES = List.of(
            SignatureScheme.ecdsa_secp256r1_sha256,
            SignatureScheme.rsa_pss_rsae_sha256,
            SignatureScheme.mldsa65,
            SignatureScheme.rsa_pkcs1_sha256);

    private static volatile boolean checked;

    private final TlsOptions options;
    private volatile @Nullable AsymmetricKeyParameter privateKey;

    BouncyCastleEngine(TlsOptions options) {
        this.options = options;
    }

    /** Does a little of what a handshake does, so that an old jar fails here and not in the middle of one. */
    static void check(String feature) {
        if (!checked) {
            BouncyCastleJars.needed(feature, () -> {
                // Beside bcprov 1.84, only reading fails.
                TlsUtils.readFully(1, new ByteArrayInputStream(new byte[1]));
                BcTlsCrypto crypto = new BcTlsCrypto();
                if (!TlsUtils.isSupportedNamedGroup(crypto, NamedGroup.SecP256r1MLKEM768)) {
                    throw new NoSuchAlgorithmException(Group.SECP256R1_MLKEM768.ianaName);
                }
                return crypto.createKemDomain(new TlsKemConfig(NamedGroup.MLKEM768, false))
                        .createKem()
                        .generateEphemeral();
            });
            checked = true;
        }
    }

    ChannelHandler newHandler(Connection connection, Offer offer, Group group) {
        return new BouncyCastleHandler(new Peer(connection, offer, group));
    }

    /** Parsed at first use, since that tests an RSA key at length and most endpoints never need it. */
    private AsymmetricKeyParameter privateKey() throws IOException {
        AsymmetricKeyParameter key = privateKey;
        if (key == null) {
            key = PrivateKeyFactory.createKey(options.leaf().privateKey().getEncoded());
            privateKey = key;
        }
        return key;
    }

    private final class Peer extends DefaultTlsServer {
        private final Connection connection;
        private final Offer offer;
        private final Group group;
        private @Nullable X509Certificate client;

        Peer(Connection connection, Offer offer, Group group) {
            super(new BcTlsCrypto());
            this.connection = connection;
            this.offer = offer;
            this.group = group;
        }

        @Override
        protected ProtocolVersion[] getSupportedVersions() {
            return ProtocolVersion.TLSv13.only();
        }

        @Override
        protected int[] getSupportedCipherSuites() {
            return CIPHER_SUITES.keySet().stream()
                    .mapToInt(Integer::intValue)
                    .sorted()
                    .toArray();
        }

        @Override
        public int[] getSupportedGroups() {
            return new int[] {group.code};
        }

        @Override
        public TlsCredentials getCredentials() throws IOException {
            SignatureAndHashAlgorithm signature = SignatureScheme.getSignatureAndHashAlgorithm(
                    switch (options.leaf().privateKey().getAlgorithm()) {
                        case "RSA" -> SignatureScheme.rsa_pss_rsae_sha256;
                        case "EC" -> SignatureScheme.ecdsa_secp256r1_sha256;
                        default -> SignatureScheme.mldsa65;
                    });
            if (!context.getSecurityParametersHandshake().getClientSigAlgs().contains(signature)) {
                throw new TlsFatalAlert(AlertDescription.handshake_failure);
            }
            TlsCertificate leaf =
                    getCrypto().createCertificate(Pem.der(options.leaf().certificate()));
            Certificate chain =
                    new Certificate(TlsUtils.EMPTY_BYTES, new CertificateEntry[] {new CertificateEntry(leaf, null)});
            return new BcDefaultTlsCredentialedSigner(
                    new TlsCryptoParameters(context), (BcTlsCrypto) getCrypto(), privateKey(), chain, signature);
        }

        @Override
        public @Nullable CertificateRequest getCertificateRequest() throws IOException {
            if (options.clientCa() == null) {
                return null;
            }
            Vector<SignatureAndHashAlgorithm> signatures = new Vector<>();
            CLIENT_SIGNATURES.forEach(scheme -> signatures.add(SignatureScheme.getSignatureAndHashAlgorithm(scheme)));
            return new CertificateRequest(TlsUtils.EMPTY_BYTES, signatures, null, null);
        }

        @Override
        public void notifyClientCertificate(Certificate presented) throws IOException {
            if (presented.isEmpty()) {
                throw new TlsFatalAlert(AlertDescription.certificate_required);
            }
            try {
                CertificateFactory factory = CertificateFactory.getInstance("X.509");
                X509Certificate[] chain = new X509Certificate[presented.getLength()];
                for (int i = 0; i < chain.length; i++) {
                    chain[i] = (X509Certificate) factory.generateCertificate(new ByteArrayInputStream(
                            presented.getCertificateAt(i).getEncoded()));
                }
                Trust.in(requireNonNull(options.clientCa())).checkClientTrusted(chain, "UNKNOWN");
                client = chain[0];
            } catch (CertificateException e) {
                throw new TlsFatalAlert(AlertDescription.bad_certificate, e);
            }
        }

        @Override
        public void notifyHandshakeComplete() throws IOException {
            super.notifyHandshakeComplete();
            SecurityParameters agreed = context.getSecurityParametersConnection();
            connection.established(offer.negotiated(
                    "TLSv1.3",
                    Group.find(candidate -> candidate.code == agreed.getNegotiatedGroup())
                            .orElseThrow(),
                    requireNonNull(CIPHER_SUITES.get(agreed.getCipherSuite())),
                    agreed.isResumedSession(),
                    client));
        }
    }
}
