package io.github.pqtls.agent.internal.upgrade;

import io.github.pqtls.internal.concurrent.Daemons;
import java.io.IOException;
import java.security.SecureRandom;
import java.util.List;
import org.bouncycastle.tls.NamedGroup;
import org.bouncycastle.tls.crypto.TlsAgreement;
import org.bouncycastle.tls.crypto.TlsECConfig;
import org.bouncycastle.tls.crypto.TlsKemConfig;

/** Loads BouncyCastle on another processor while the application reads its trust store and sets up its first client. */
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
            "crypto.impl.TlsAEADCipher",
            "crypto.impl.bc.BcTlsRawKeyCertificate");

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
        } catch (IOException | ClassNotFoundException | RuntimeException | LinkageError e) {
            // A handshake that meets this reports it.
        }
    }
}
