package io.github.pqtls.agent.internal.upgrade;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.bouncycastle.tls.AlertDescription;
import org.bouncycastle.tls.TlsFatalAlert;
import org.bouncycastle.tls.crypto.TlsCertificate;
import org.bouncycastle.tls.crypto.TlsCryptoParameters;
import org.bouncycastle.tls.crypto.TlsNonceGenerator;
import org.bouncycastle.tls.crypto.impl.TlsAEADCipher;
import org.bouncycastle.tls.crypto.impl.TlsAEADCipherImpl;
import org.bouncycastle.tls.crypto.impl.bc.BcTlsCrypto;
import org.jspecify.annotations.Nullable;

/**
 * BouncyCastle's own algorithms, which need no provider, apart from these: certificates and signatures are the JVM's, so that
 * it accepts what it accepted, and so is AES-GCM, for which it uses the processor's instructions.
 */
final class Crypto extends BcTlsCrypto {
    Crypto(SecureRandom random) {
        super(random);
    }

    @Override
    public TlsCertificate createCertificate(short type, byte[] encoding) throws IOException {
        try {
            return new JvmCertificate(this, (X509Certificate)
                    CertificateFactory.getInstance("X.509").generateCertificate(new ByteArrayInputStream(encoding)));
        } catch (CertificateException e) {
            throw new TlsFatalAlert(AlertDescription.bad_certificate, e);
        }
    }

    @Override
    public TlsNonceGenerator createNonceGenerator(byte[] seed) {
        return size -> {
            byte[] nonce = new byte[size];
            getSecureRandom().nextBytes(nonce);
            return nonce;
        };
    }

    @Override
    protected TlsAEADCipher createCipher_AES_GCM(TlsCryptoParameters parameters, int keySize, int tagSize)
            throws IOException {
        return new TlsAEADCipher(
                parameters,
                new Gcm(Cipher.ENCRYPT_MODE, tagSize),
                new Gcm(Cipher.DECRYPT_MODE, tagSize),
                keySize,
                tagSize,
                TlsAEADCipher.AEAD_GCM,
                null);
    }

    private static final class Gcm implements TlsAEADCipherImpl {
        private final Cipher cipher;
        private final int mode;
        private final int tagSize;
        private @Nullable SecretKeySpec key;

        Gcm(int mode, int tagSize) throws IOException {
            this.mode = mode;
            this.tagSize = tagSize;
            try {
                this.cipher = Cipher.getInstance("AES/GCM/NoPadding");
            } catch (GeneralSecurityException e) {
                throw new TlsFatalAlert(AlertDescription.internal_error, e);
            }
        }

        @Override
        public void setKey(byte[] bytes, int offset, int length) {
            key = new SecretKeySpec(bytes, offset, length, "AES");
        }

        @Override
        public void init(byte[] nonce, int tagBytes) throws IOException {
            try {
                cipher.init(mode, key, new GCMParameterSpec(Byte.SIZE * tagBytes, nonce));
            } catch (GeneralSecurityException e) {
                throw new TlsFatalAlert(AlertDescription.internal_error, e);
            }
        }

        @Override
        public int getOutputSize(int length) {
            return mode == Cipher.ENCRYPT_MODE ? length + tagSize : length - tagSize;
        }

        @Override
        public int doFinal(byte[] header, byte[] input, int offset, int length, byte[] output, int at)
                throws IOException {
            try {
                cipher.updateAAD(header);
                return cipher.doFinal(input, offset, length, output, at);
            } catch (GeneralSecurityException e) {
                throw new TlsFatalAlert(AlertDescription.bad_record_mac, e);
            }
        }
    }
}
