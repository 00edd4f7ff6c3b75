package io.github.pqtls.interop;

import io.github.pqtls.testkit.KeyType;
import io.github.pqtls.testkit.TestCa;
import io.github.pqtls.testkit.TestCertificate;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The PEM files of a server on localhost. */
record Pki(Path ca, Path certificate, Path key) {
    static final TestCa CA = TestCa.create();
    private static final TestCertificate SERVER = CA.issue(KeyType.RSA_2048, "localhost");

    /**
     * Made by OpenSSL, for keys that the testkit does not have. The keys are those of {@code openssl req -newkey}, from the
     * leaf up to the root, as in "ML-DSA-65 &lt; RSA". A leaf alone gets a P-256 root, which every engine reads.
     */
    static Pki withKey(Path folder, String keys) throws IOException {
        String[] chain = (keys.contains("<") ? keys : keys + " < EC -pkeyopt group:P-256").split(" < ", -1);
        String sent = "";
        for (int i = chain.length - 1; i >= 0; i--) {
            boolean root = i == chain.length - 1;
            String request = "req -x509 -config /dev/null -noenc -days 2 -newkey %s -keyout %d.key -out %2$d.pem"
                            .formatted(chain[i], i)
                    + (i == 0
                            ? " -subj /CN=localhost -addext subjectAltName=DNS:localhost"
                            : " -subj /CN=ca" + i + " -addext basicConstraints=CA:true")
                    + (root ? "" : " -CA %d.pem -CAkey %1$d.key".formatted(i + 1));
            Peer.run(folder, Peer.OPENSSL, request.split(" "));
            sent = (root ? "" : Files.readString(folder.resolve(i + ".pem"))) + sent;
        }
        return new Pki(
                Files.move(folder.resolve((chain.length - 1) + ".pem"), folder.resolve("ca.pem")),
                Files.writeString(folder.resolve("certificate.pem"), sent),
                Files.move(folder.resolve("0.key"), folder.resolve("key.pem")));
    }

    static Pki in(Path folder) throws IOException {
        return new Pki(
                CA.writePem(folder.resolve("ca.pem")),
                Files.writeString(folder.resolve("certificate.pem"), SERVER.certificatePem()),
                Files.writeString(folder.resolve("key.pem"), SERVER.privateKeyPem()));
    }
}
