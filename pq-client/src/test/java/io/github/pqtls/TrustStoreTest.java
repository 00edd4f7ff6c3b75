package io.github.pqtls;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import io.github.pqtls.support.Driver;
import io.github.pqtls.support.Flavor;
import io.github.pqtls.support.TrustStores;
import io.github.pqtls.testkit.TestCa;
import io.github.pqtls.testkit.TestEndpoint;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class TrustStoreTest {
    private static final char[] PASSWORD = "s3cret pass".toCharArray();

    @TempDir
    Path folder;

    private Path store(String type, TestCa... authorities) throws Exception {
        return TrustStores.write(folder.resolve(type), type, PASSWORD, authorities);
    }

    @ParameterizedTest
    @EnumSource
    void aTrustStoreIsTrustedByThatClientAlone(TlsEngine engine) throws Exception {
        try (TestEndpoint server = TestEndpoint.start()) {
            for (String type : List.of("JKS", "JCEKS", "PKCS12")) {
                Path file = store(type, TestCa.create(), server.ca());
                try (Driver driver = new Driver(
                        Flavor.sync(engine),
                        server.uri(),
                        o -> o.trustedCertificates(file, type.equals("JKS") ? null : PASSWORD))) {
                    driver.kms(1);
                }
            }
            try (Driver other = new Driver(Flavor.sync(engine), server.uri(), o -> {})) {
                assertThatThrownBy(() -> other.get("/")).hasMessageContaining("is not trusted");
            }
            assertThat(server.counts().requestsByGroup()).containsExactly(entry("X25519MLKEM768", 3L));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"JKS", "PKCS12"})
    void eachFaultOfAStoreHasItsRemedyAndThePasswordIsNeverShown(String type) throws Exception {
        Path file = store(type, TestCa.create());
        assertThatIllegalArgumentException()
                .isThrownBy(PqHttpClient.builder().trustedCertificates(file, "wr0ng".toCharArray())::build)
                .withMessageContainingAll(file.toString(), "does not open with that password")
                .withMessageNotContaining("wr0ng");

        Files.write(file, Arrays.copyOf(Files.readAllBytes(file), 100));
        assertThatIllegalArgumentException()
                .isThrownBy(PqHttpClient.builder().trustedCertificates(file, PASSWORD)::build)
                .withMessageContaining("is damaged");

        assertThatIllegalArgumentException()
                .isThrownBy(PqHttpClient.builder().trustedCertificates(store(type), PASSWORD)::build)
                .withMessageContaining("keytool -importcert");
    }

    @Test
    void aPkcs12StoreWithoutItsPasswordAsksForIt() throws Exception {
        assertThatIllegalArgumentException()
                .isThrownBy(PqHttpClient.builder().trustedCertificates(store("PKCS12", TestCa.create()))::build)
                .withMessageContaining("trustedCertificates(path, password)");
    }
}
