package io.github.pqtls.support;

import io.github.pqtls.testkit.TestCertificate;
import java.net.Socket;
import java.security.InvalidAlgorithmParameterException;
import java.security.InvalidKeyException;
import java.security.NoSuchAlgorithmException;
import java.security.Principal;
import java.security.PrivateKey;
import java.security.Provider;
import java.security.PublicKey;
import java.security.Signature;
import java.security.SignatureException;
import java.security.SignatureSpi;
import java.security.cert.X509Certificate;
import java.security.spec.AlgorithmParameterSpec;
import java.util.List;
import javax.net.ssl.KeyManager;
import javax.net.ssl.X509KeyManager;

/** Stands in for an HSM: a JCA provider whose keys sign, but have no encoding. */
public final class SealedKeys extends Provider {
    private static final long serialVersionUID = 1L;

    public SealedKeys() {
        super("SealedKeys", "1", "Signs with keys that cannot be exported");
        for (String algorithm : List.of("SHA256withECDSA", "RSASSA-PSS")) {
            putService(new Service(this, "Signature", algorithm, Signer.class.getName(), null, null) {
                @Override
                public Object newInstance(Object parameter) throws NoSuchAlgorithmException {
                    return new Signer(Signature.getInstance(algorithm));
                }

                @Override
                public boolean supportsParameter(Object key) {
                    return key instanceof Sealed;
                }
            });
        }
    }

    public static KeyManager[] keyManagers(TestCertificate certificate) {
        PrivateKey key = new Sealed(certificate.privateKey());
        return new KeyManager[] {
            new X509KeyManager() {
                @Override
                public String[] getClientAliases(String type, Principal[] issuers) {
                    return new String[] {"key"};
                }

                @Override
                public String chooseClientAlias(String[] types, Principal[] issuers, Socket socket) {
                    return "key";
                }

                @Override
                public String[] getServerAliases(String type, Principal[] issuers) {
                    return null;
                }

                @Override
                public String chooseServerAlias(String type, Principal[] issuers, Socket socket) {
                    return null;
                }

                @Override
                public X509Certificate[] getCertificateChain(String alias) {
                    return certificate.chain().toArray(X509Certificate[]::new);
                }

                @Override
                public PrivateKey getPrivateKey(String alias) {
                    return key;
                }
            }
        };
    }

    private record Sealed(PrivateKey inside) implements PrivateKey {
        @Override
        public String getAlgorithm() {
            return inside.getAlgorithm();
        }

        @Override
        public String getFormat() {
            return null;
        }

        @Override
        public byte[] getEncoded() {
            return null;
        }
    }

    private static final class Signer extends SignatureSpi {
        private final Signature real;

        Signer(Signature real) {
            this.real = real;
        }

        @Override
        protected void engineInitSign(PrivateKey key) throws InvalidKeyException {
            real.initSign(((Sealed) key).inside());
        }

        @Override
        protected void engineSetParameter(AlgorithmParameterSpec spec) throws InvalidAlgorithmParameterException {
            real.setParameter(spec);
        }

        @Override
        protected void engineUpdate(byte b) throws SignatureException {
            real.update(b);
        }

        @Override
        protected void engineUpdate(byte[] b, int offset, int length) throws SignatureException {
            real.update(b, offset, length);
        }

        @Override
        protected byte[] engineSign() throws SignatureException {
            return real.sign();
        }

        @Override
        protected void engineInitVerify(PublicKey key) {
            throw new UnsupportedOperationException();
        }

        @Override
        protected boolean engineVerify(byte[] signature) {
            throw new UnsupportedOperationException();
        }

        @Override
        @SuppressWarnings("deprecation")
        protected void engineSetParameter(String name, Object value) {
            throw new UnsupportedOperationException();
        }

        @Override
        @SuppressWarnings("deprecation")
        protected Object engineGetParameter(String name) {
            throw new UnsupportedOperationException();
        }
    }
}
