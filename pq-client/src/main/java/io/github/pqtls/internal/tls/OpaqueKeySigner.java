package io.github.pqtls.internal.tls;

import java.security.GeneralSecurityException;
import java.security.Signature;
import java.security.spec.MGF1ParameterSpec;
import java.security.spec.PSSParameterSpec;
import java.util.Objects;
import shaded.pqtls.io.netty.internal.tcnative.SSLPrivateKeyMethod;

/** Has BoringSSL's signatures made by whichever JCA provider holds a key that cannot be exported. */
final class OpaqueKeySigner implements SSLPrivateKeyMethod {
    /** The numbers are TLS's SignatureScheme values (RFC 8446, section 4.2.3). */
    @Override
    public byte[] sign(long ssl, int scheme, byte[] input) throws GeneralSecurityException {
        Signature signature = switch (scheme) {
            case 0x0401 -> start("SHA256withRSA");
            case 0x0501 -> start("SHA384withRSA");
            case 0x0601 -> start("SHA512withRSA");
            case 0x0403 -> start("SHA256withECDSA");
            case 0x0503 -> start("SHA384withECDSA");
            case 0x0603 -> start("SHA512withECDSA");
            case 0x0804 -> startPss(256);
            case 0x0805 -> startPss(384);
            case 0x0806 -> startPss(512);
            default -> throw new GeneralSecurityException("The signature scheme " + scheme + " is not supported.");
        };
        signature.update(input);
        return signature.sign();
    }

    @Override
    public byte[] decrypt(long ssl, byte[] input) throws GeneralSecurityException {
        throw new GeneralSecurityException("A TLS client never decrypts with its key.");
    }

    // The provider is picked by initSign, from the key, so that call must come first.
    private Signature start(String algorithm) throws GeneralSecurityException {
        Signature signature = Signature.getInstance(algorithm);
        signature.initSign(Objects.requireNonNull(Objects.requireNonNull(Consultation.current()).key)
                .privateKey());
        return signature;
    }

    private Signature startPss(int bits) throws GeneralSecurityException {
        String digest = "SHA-" + bits;
        Signature signature = start("RSASSA-PSS");
        signature.setParameter(new PSSParameterSpec(digest, "MGF1", new MGF1ParameterSpec(digest), bits / 8, 1));
        return signature;
    }
}
