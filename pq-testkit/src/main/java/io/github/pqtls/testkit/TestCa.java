package io.github.pqtls.testkit;

import static java.util.Objects.requireNonNull;

import io.github.pqtls.testkit.internal.pki.Authority;
import io.github.pqtls.testkit.internal.pki.Keys;
import io.github.pqtls.testkit.internal.pki.Leaf;
import io.github.pqtls.testkit.internal.pki.Pem;
import io.github.pqtls.testkit.internal.pki.Trust;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import javax.net.ssl.TrustManager;

/** A certificate authority that lives in memory. Each has a name of its own, so none trusts another's certificates. */
public final class TestCa {
    private final Authority authority;

    private TestCa(Authority authority) {
        this.authority = authority;
    }

    /** A CA with an {@link KeyType#EC_P256} key. */
    public static TestCa create() {
        return create(KeyType.EC_P256);
    }

    /** A CA with a key of this type. */
    public static TestCa create(KeyType keyType) {
        return new TestCa(new Authority(requireNonNull(keyType, "keyType")));
    }

    Authority authority() {
        return authority;
    }

    /** The CA's self-signed certificate. */
    public X509Certificate certificate() {
        return authority.certificate();
    }

    /** The CA's certificate as PEM. */
    public String pem() {
        return Pem.of(certificate());
    }

    /** Writes {@link #pem()} to a file, replacing its contents, and returns the file. */
    public Path writePem(Path file) {
        try {
            return Files.writeString(file, pem());
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot write the CA certificate to " + file + ": " + e, e);
        }
    }

    /** Trust managers that trust this CA and no other. */
    public TrustManager[] trustManagers() {
        return new TrustManager[] {Trust.in(certificate())};
    }

    /**
     * Issues a certificate for server and client authentication, valid for a year.
     *
     * @param hostsOrIps at least one DNS name or IP address; the first is also the common name
     */
    public TestCertificate issue(KeyType keyType, String... hostsOrIps) {
        return issue(requireNonNull(keyType, "keyType"), Instant.now().plus(Authority.LEAF_LIFE), hostsOrIps);
    }

    /** Issues an {@link KeyType#RSA_2048} certificate that expired a day ago. */
    public TestCertificate issueExpired(String... hosts) {
        return issue(KeyType.RSA_2048, Instant.now().minus(Duration.ofDays(1)), hosts);
    }

    private TestCertificate issue(KeyType keyType, Instant notAfter, String... names) {
        KeyPair keys = Keys.forLeaf(keyType);
        return new TestCertificate(
                this, new Leaf(authority.issue(keys.getPublic(), List.of(names), notAfter), keys.getPrivate()));
    }

    @Override
    public String toString() {
        return "TestCa[" + certificate().getSubjectX500Principal() + "]";
    }
}
