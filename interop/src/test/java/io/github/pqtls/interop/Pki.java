package io.github.pqtls.interop;

import io.github.pqtls.testkit.KeyType;
import io.github.pqtls.testkit.TestCa;
import io.github.pqtls.testkit.TestCertificate;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The PEM files of a server on localhost. */
record Pki(Path ca, Path certificate, Path key) {
    private static final TestCa CA = TestCa.create();
    private static final TestCertificate SERVER = CA.issue(KeyType.RSA_2048, "localhost");

    /** Made by OpenSSL, for keys that the testkit does not have. The CA's own is P-256, which every engine reads. */
    static Pki withKey(Path folder, String key) throws IOException {
        String request = "req -x509 -config /dev/null -noenc -days 2 -newkey ";
        String ca = "EC -pkeyopt group:P-256 -keyout ca.key -out ca.pem -subj /CN=ca -addext basicConstraints=CA:true";
        String leaf = key + " -keyout key.pem -out certificate.pem -subj /CN=localhost -CA ca.pem -CAkey ca.key"
                + " -addext subjectAltName=DNS:localhost";
        Peer.run(folder, Peer.OPENSSL, (request + ca).split(" "));
        Peer.run(folder, Peer.OPENSSL, (request + leaf).split(" "));
        return new Pki(folder.resolve("ca.pem"), folder.resolve("certificate.pem"), folder.resolve("key.pem"));
    }

    static Pki in(Path folder) throws IOException {
        return new Pki(
                CA.writePem(folder.resolve("ca.pem")),
                Files.writeString(folder.resolve("certificate.pem"), SERVER.certificatePem()),
                Files.writeString(folder.resolve("key.pem"), SERVER.privateKeyPem()));
    }
}
