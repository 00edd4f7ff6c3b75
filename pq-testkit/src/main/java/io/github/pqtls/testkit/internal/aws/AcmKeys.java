package io.github.pqtls.testkit.internal.aws;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.github.pqtls.testkit.internal.pki.Keys;
import io.github.pqtls.testkit.internal.pki.Pem;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.StringReader;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.List;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.openssl.PEMKeyPair;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.openssl.PKCS8Generator;
import org.bouncycastle.openssl.jcajce.JcaPKCS8Generator;
import org.bouncycastle.openssl.jcajce.JceOpenSSLPKCS8EncryptorBuilder;
import org.bouncycastle.operator.OperatorCreationException;

/** The PEM that ACM takes in and gives out. */
final class AcmKeys {
    private AcmKeys() {}

    static List<X509Certificate> certificates(String member, byte[] pem) {
        try {
            List<X509Certificate> certificates =
                    CertificateFactory.getInstance("X.509").generateCertificates(new ByteArrayInputStream(pem)).stream()
                            .map(X509Certificate.class::cast)
                            .toList();
            if (certificates.isEmpty() || !new String(pem, US_ASCII).contains("-----BEGIN CERTIFICATE-----")) {
                throw new CertificateException();
            }
            return certificates;
        } catch (CertificateException e) {
            throw AwsException.validation(member + " must be PEM-encoded X.509");
        }
    }

    /** Checks that the key belongs to the certificate, by making a signature with it. */
    static void checkKey(X509Certificate certificate, byte[] keyPem) {
        String algorithm = certificate.getPublicKey().getAlgorithm();
        if (!algorithm.equals("RSA") && !algorithm.equals("EC")) {
            throw AwsException.validation("The certificate's key must be RSA or EC, but is " + algorithm);
        }
        try {
            Signature signature = Signature.getInstance(algorithm.equals("RSA") ? "SHA256withRSA" : "SHA256withECDSA");
            signature.initSign(
                    KeyFactory.getInstance(algorithm).generatePrivate(new PKCS8EncodedKeySpec(pkcs8(keyPem))));
            byte[] proof = signature.sign();
            signature.initVerify(certificate.getPublicKey());
            if (!signature.verify(proof)) {
                throw new GeneralSecurityException();
            }
        } catch (GeneralSecurityException e) {
            throw AwsException.validation("The private key does not match the certificate");
        }
    }

    private static byte[] pkcs8(byte[] pem) {
        try (PEMParser parser = new PEMParser(new StringReader(new String(pem, US_ASCII)))) {
            // OpenSSL may put the curve's parameters before the key.
            for (Object item = parser.readObject(); item != null; item = parser.readObject()) {
                if (item instanceof PEMKeyPair pair) {
                    return pair.getPrivateKeyInfo().getEncoded();
                } else if (item instanceof PrivateKeyInfo key) {
                    return key.getEncoded();
                }
            }
            throw new EOFException();
        } catch (IOException | IllegalStateException e) {
            throw AwsException.validation("PrivateKey must be an unencrypted PEM private key");
        }
    }

    static String encrypt(PrivateKey key, String passphrase) {
        try {
            return Pem.of(
                    "ENCRYPTED PRIVATE KEY",
                    new JcaPKCS8Generator(
                                    key,
                                    new JceOpenSSLPKCS8EncryptorBuilder(PKCS8Generator.AES_256_CBC)
                                            .setProvider(Keys.bouncyCastle())
                                            .setPRF(PKCS8Generator.PRF_HMACSHA256)
                                            .setPassword(passphrase.toCharArray())
                                            .build())
                            .generate()
                            .getContent());
        } catch (IOException | OperatorCreationException e) {
            throw new IllegalStateException(e);
        }
    }
}
