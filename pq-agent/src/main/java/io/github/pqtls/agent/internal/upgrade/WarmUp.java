package io.github.pqtls.agent.internal.upgrade;

import io.github.pqtls.internal.concurrent.Daemons;
import java.io.IOException;
import java.security.SecureRandom;
import java.util.List;
import org.bouncycastle.asn1.DERNull;
import org.bouncycastle.asn1.pkcs.PKCSObjectIdentifiers;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.tls.NamedGroup;
import org.bouncycastle.tls.crypto.TlsAgreement;
import org.bouncycastle.tls.crypto.TlsECConfig;
import org.bouncycastle.tls.crypto.TlsKemConfig;
import org.bouncycastle.tls.crypto.impl.bc.BcTlsRawKeyCertificate;

/**
 * Loads BouncyCastle on another processor while the application reads its trust store and sets up its first client.
 * It leaves the JDK's TLS alone, which would fix properties that the application may still set.
 */
final class WarmUp implements Runnable {
    private static final List<String> CLASSES = List.of(
            "TlsUtils",
            "TlsClientProtocol",
            "TlsExtensionsUtils",
            "AbstractTlsClient",
            "RecordStream",
            "SecurityParameters",
            "DeferredHash",
            "Certificate",
            "crypto.impl.TlsAEADCipher");

    private WarmUp() {}

    static void start() {
        Daemons.named("pqtls-upgrade-start-").newThread(new WarmUp()).start();
    }

    @Override
    public void run() {
        try {
            Crypto crypto = new Crypto(new SecureRandom());
            for (TlsAgreement agreement : List.of(
                    crypto.createKemDomain(new TlsKemConfig(NamedGroup.MLKEM768, false))
                            .createKem(),
                    crypto.createECDomain(new TlsECConfig(NamedGroup.x25519)).createECDH())) {
                agreement.generateEphemeral();
            }
            for (String name : CLASSES) {
                Class.forName("org.bouncycastle.tls." + name);
            }
            // A certificate's key is the one thing that BouncyCastle reads as ASN.1.
            AlgorithmIdentifier kind = new AlgorithmIdentifier(PKCSObjectIdentifiers.rsaEncryption, DERNull.INSTANCE);
            var unused = new BcTlsRawKeyCertificate(crypto, new SubjectPublicKeyInfo(kind, new byte[1]).getEncoded());
        } catch (IOException | ClassNotFoundException | RuntimeException | LinkageError e) {
            // A handshake that meets this reports it.
        }
    }
}
