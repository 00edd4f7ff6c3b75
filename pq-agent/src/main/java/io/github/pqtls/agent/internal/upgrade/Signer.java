package io.github.pqtls.agent.internal.upgrade;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.SignatureException;
import java.security.cert.X509Certificate;
import java.security.interfaces.ECKey;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.bouncycastle.tls.AlertDescription;
import org.bouncycastle.tls.Certificate;
import org.bouncycastle.tls.CertificateEntry;
import org.bouncycastle.tls.CertificateRequest;
import org.bouncycastle.tls.SignatureAndHashAlgorithm;
import org.bouncycastle.tls.SignatureScheme;
import org.bouncycastle.tls.TlsCredentialedSigner;
import org.bouncycastle.tls.TlsFatalAlert;
import org.bouncycastle.tls.crypto.TlsStreamSigner;
import org.jspecify.annotations.Nullable;

/** The client's certificate. Its key may be in a token, so the JVM's providers sign. */
final class Signer implements TlsCredentialedSigner {
    private static final Map<Integer, Integer> CURVE_BITS = Map.of(
            SignatureScheme.ecdsa_secp256r1_sha256, 256,
            SignatureScheme.ecdsa_secp384r1_sha384, 384,
            SignatureScheme.ecdsa_secp521r1_sha512, 521);

    private static final int MD5_BYTES = 16;

    private final Certificate certificate;
    private final Signature signature;

    /** Null before TLS 1.2, which names none. */
    private final @Nullable SignatureAndHashAlgorithm algorithm;

    private Signer(Certificate certificate, Signature signature, @Nullable SignatureAndHashAlgorithm algorithm) {
        this.certificate = certificate;
        this.signature = signature;
        this.algorithm = algorithm;
    }

    /** With the first of the schemes that the key can make, or null. */
    static @Nullable Signer of(
            Crypto crypto, CertificateRequest request, List<Integer> schemes, PrivateKey key, X509Certificate[] chain) {
        Certificate certificate = new Certificate(
                request.getCertificateRequestContext(),
                Stream.of(chain)
                        .map(each -> new CertificateEntry(new JvmCertificate(crypto, each), null))
                        .toArray(CertificateEntry[]::new));
        for (int scheme : schemes) {
            if (Signatures.keyType(scheme).equals(key.getAlgorithm()) && fitsCurve(scheme, chain[0].getPublicKey())) {
                try {
                    return request.getSupportedSignatureAlgorithms() == null
                            ? new Signer(certificate, ofAHash(key), null)
                            : new Signer(
                                    certificate,
                                    Signatures.signer(scheme, key),
                                    SignatureScheme.getSignatureAndHashAlgorithm(scheme));
                } catch (GeneralSecurityException e) {
                    // As in the JDK: a token may lack this scheme, and have the next.
                }
            }
        }
        return null;
    }

    private static boolean fitsCurve(int scheme, PublicKey key) {
        Integer bits = CURVE_BITS.get(scheme);
        return bits == null
                || (key instanceof ECKey ec
                        && ec.getParams().getCurve().getField().getFieldSize() == bits);
    }

    private static Signature ofAHash(PrivateKey key) throws GeneralSecurityException {
        Signature signature =
                Signature.getInstance("NONEwith" + key.getAlgorithm().replace("EC", "ECDSA"));
        signature.initSign(key);
        return signature;
    }

    @Override
    public Certificate getCertificate() {
        return certificate;
    }

    @Override
    public @Nullable SignatureAndHashAlgorithm getSignatureAndHashAlgorithm() {
        return algorithm;
    }

    @Override
    public @Nullable TlsStreamSigner getStreamSigner() {
        ByteArrayOutputStream signed = new ByteArrayOutputStream();
        return algorithm == null
                ? null
                : new TlsStreamSigner() {
                    @Override
                    public OutputStream getOutputStream() {
                        return signed;
                    }

                    @Override
                    public byte[] getSignature() throws IOException {
                        return sign(signed.toByteArray(), 0);
                    }
                };
    }

    /** Before TLS 1.2 the hash is MD5 and then SHA-1, and only RSA signs both. */
    @Override
    public byte[] generateRawSignature(byte[] hash) throws IOException {
        return sign(hash, signature.getAlgorithm().endsWith("RSA") ? 0 : MD5_BYTES);
    }

    private byte[] sign(byte[] bytes, int from) throws IOException {
        try {
            signature.update(bytes, from, bytes.length - from);
            return signature.sign();
        } catch (SignatureException e) {
            throw new TlsFatalAlert(AlertDescription.handshake_failure, e);
        }
    }
}
