package io.github.pqtls.support;

import io.github.pqtls.testkit.TestCa;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;

/** Writes trust stores as keytool does. */
public final class TrustStores {
    private TrustStores() {}

    public static Path write(Path file, String type, char[] password, TestCa... authorities) throws Exception {
        KeyStore store = KeyStore.getInstance(type);
        store.load(null, null);
        for (TestCa ca : authorities) {
            store.setCertificateEntry(ca.toString(), ca.certificate());
        }
        try (OutputStream out = Files.newOutputStream(file)) {
            store.store(out, password);
        }
        return file;
    }
}
