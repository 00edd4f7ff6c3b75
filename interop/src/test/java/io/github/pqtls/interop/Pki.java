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

    static Pki in(Path folder) throws IOException {
        return new Pki(
                CA.writePem(folder.resolve("ca.pem")),
                Files.writeString(folder.resolve("certificate.pem"), SERVER.certificatePem()),
                Files.writeString(folder.resolve("key.pem"), SERVER.privateKeyPem()));
    }
}
