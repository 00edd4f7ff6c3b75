package io.github.pqtls.agent.internal.upgrade;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.security.GeneralSecurityException;
import java.security.Signature;
import java.security.cert.CertificateEncodingException;
import java.security.cert.X509Certificate;
import org.bouncycastle.tls.AlertDescription;
import org.bouncycastle.tls.DigitallySigned;
import org.bouncycastle.tls.SignatureScheme;
import org.bouncycastle.tls.TlsFatalAlert;
import org.bouncycastle.tls.crypto.Tls13Verifier;
import org.bouncycastle.tls.crypto.TlsStreamVerifier;
import org.bouncycastle.tls.crypto.TlsVerifier;
import org.bouncycastle.tls.crypto.impl.bc.BcTlsRawKeyCertificate;
import org.jspecify.annotations.Nullable;

/** A certificate that the JVM has read. BouncyCastle is shown only its key, so that the trust manager alone judges the rest. */
final class JvmCertificate extends BcTlsRawKeyCertificate {
    final X509Certificate certificate;

    JvmCertificate(Crypto crypto, X509Certificate certificate) {
        super(crypto, certificate.getPublicKey().getEncoded());
        this.certificate = certificate;
    }

    @Override
    public byte[] getEncoded() throws IOException {
        try {
            return certificate.getEncoded();
        } catch (CertificateEncodingException e) {
            throw new TlsFatalAlert(AlertDescription.internal_error, e);
        }
    }

    @Override
    public Tls13Verifier createVerifier(int scheme) throws IOException {
        if (!Signatures.servesTls13(scheme)) {
            throw new TlsFatalAlert(
                    AlertDescription.illegal_parameter, "TLS 1.3 cannot use " + SignatureScheme.getName(scheme));
        }
        ByteArrayOutputStream signed = new ByteArrayOutputStream();
        return new Tls13Verifier() {
            @Override
            public OutputStream getOutputStream() {
                return signed;
            }

            @Override
            public boolean verifySignature(byte[] signature) throws IOException {
                return verifies(scheme, signed, signature);
            }
        };
    }

    /** For TLS 1.2. Older versions name no scheme, and BouncyCastle checks their signatures. */
    @Override
    public TlsVerifier createVerifier(short kind) {
        return new TlsVerifier() {
            @Override
            public @Nullable TlsStreamVerifier getStreamVerifier(DigitallySigned given) {
                ByteArrayOutputStream signed = new ByteArrayOutputStream();
                return given.getAlgorithm() == null
                        ? null
                        : new TlsStreamVerifier() {
                            @Override
                            public OutputStream getOutputStream() {
                                return signed;
                            }

                            @Override
                            public boolean isVerified() throws IOException {
                                return verifies(
                                        SignatureScheme.from(given.getAlgorithm()), signed, given.getSignature());
                            }
                        };
            }

            @Override
            public boolean verifyRawSignature(DigitallySigned given, byte[] hash) throws IOException {
                return JvmCertificate.super.createVerifier(kind).verifyRawSignature(given, hash);
            }
        };
    }

    private boolean verifies(int scheme, ByteArrayOutputStream signed, byte[] signature) throws IOException {
        try {
            Signature verifier = Signatures.verifier(scheme, certificate.getPublicKey());
            verifier.update(signed.toByteArray());
            return verifier.verify(signature);
        } catch (GeneralSecurityException e) {
            throw new TlsFatalAlert(AlertDescription.decrypt_error, e);
        }
    }
}
