package io.github.pqtls.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.pqtls.CipherPreference;
import io.github.pqtls.Handshake;
import io.github.pqtls.NamedGroup;
import io.github.pqtls.PqPolicyException;
import io.github.pqtls.TlsEngine;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Every preset on every engine, sync and async, against nginx on OpenSSL. */
class MatrixTest {
    /**
     * A cell is the group in nginx's log, or a refusal with no request in it. In OpenSSL's notation, groups joined by
     * ":" rank equally, so the client's key share decides, and "/" starts a lower rank.
     */
    private static final String TABLE = """
            TLS | server's groups      | preference | CRT                | BORINGSSL      | BOUNCY_CASTLE      | JDK
            1.3 | auto                 | require    | X25519MLKEM768     | X25519MLKEM768 | X25519MLKEM768     | X25519MLKEM768
            1.3 | auto                 | prefer     | X25519MLKEM768     | X25519MLKEM768 | X25519MLKEM768     | X25519MLKEM768
            1.3 | auto                 | classical  | prime256v1         | X25519         | X25519             | X25519
            1.3 | X25519MLKEM768       | require    | X25519MLKEM768     | X25519MLKEM768 | X25519MLKEM768     | X25519MLKEM768
            1.3 | X25519MLKEM768       | prefer     | X25519MLKEM768     | X25519MLKEM768 | X25519MLKEM768     | X25519MLKEM768
            1.3 | X25519MLKEM768       | classical  | refused            | refused        | refused            | refused
            1.3 | SecP256r1MLKEM768    | require    | SecP256r1MLKEM768  | refused        | SecP256r1MLKEM768  | SecP256r1MLKEM768
            1.3 | SecP256r1MLKEM768    | prefer     | SecP256r1MLKEM768  | refused        | SecP256r1MLKEM768  | SecP256r1MLKEM768
            1.3 | SecP256r1MLKEM768    | classical  | refused            | refused        | refused            | refused
            1.3 | SecP384r1MLKEM1024   | require    | SecP384r1MLKEM1024 | refused        | SecP384r1MLKEM1024 | SecP384r1MLKEM1024
            1.3 | SecP384r1MLKEM1024   | prefer     | SecP384r1MLKEM1024 | refused        | SecP384r1MLKEM1024 | SecP384r1MLKEM1024
            1.3 | SecP384r1MLKEM1024   | classical  | refused            | refused        | refused            | refused
            1.3 | MLKEM1024            | require    | refused            | refused        | refused            | refused
            1.3 | P-256/X25519MLKEM768 | require    | refused            | X25519MLKEM768 | X25519MLKEM768     | X25519MLKEM768
            1.3 | P-256/X25519MLKEM768 | prefer     | prime256v1         | prime256v1     | prime256v1         | prime256v1
            1.3 | P-256/X25519MLKEM768 | classical  | prime256v1         | prime256v1     | prime256v1         | prime256v1
            1.3 | X25519:P-256         | require    | refused            | refused        | refused            | refused
            1.3 | X25519:P-256         | prefer     | prime256v1         | X25519         | X25519             | X25519
            1.3 | X25519:P-256         | classical  | prime256v1         | X25519         | X25519             | X25519
            1.3 | P-384                | require    | refused            | refused        | refused            | refused
            1.3 | P-384                | prefer     | secp384r1          | secp384r1      | secp384r1          | secp384r1
            1.3 | P-384                | classical  | secp384r1          | secp384r1      | secp384r1          | secp384r1
            1.3 | P-521                | prefer     | refused            | refused        | refused            | refused
            1.2 | auto                 | require    | refused            | refused        | refused            | refused
            1.2 | auto                 | prefer     | prime256v1         | X25519         | X25519             | X25519
            1.2 | auto                 | classical  | prime256v1         | X25519         | X25519             | X25519
            1.1 | auto                 | require    | refused            | refused        | refused            | refused
            1.1 | auto                 | prefer     | refused            | refused        | refused            | refused
            1.1 | auto                 | classical  | refused            | refused        | refused            | refused
            """;

    private static final Map<String, CipherPreference> PREFERENCES = Map.of(
            "require", CipherPreference.requirePostQuantum(),
            "prefer", CipherPreference.preferPostQuantum(),
            "classical", CipherPreference.classical());

    @TempDir
    Path folder;

    static Stream<Arguments> cells() {
        List<String[]> rows =
                TABLE.lines().map(line -> line.split(" *\\| *", -1)).toList();
        return rows.stream()
                .skip(1)
                .flatMap(row -> IntStream.range(3, row.length)
                        .filter(column -> Sdk.engines().contains(TlsEngine.valueOf(rows.get(0)[column])))
                        .mapToObj(column -> Arguments.of(row[0], row[1], row[2], rows.get(0)[column], row[column])));
    }

    /** The security level lets OpenSSL speak TLS 1.1 at all. */
    static String server(String version, String groups) {
        return "ssl_protocols TLSv" + version + "; ssl_ecdh_curve " + groups + ";"
                + (version.equals("1.1") ? "ssl_ciphers DEFAULT:@SECLEVEL=0;" : "") + Nginx.ANSWER;
    }

    @ParameterizedTest(name = "TLS {0} with {1}, {2} on {3}: {4}")
    @MethodSource("cells")
    void negotiates(String version, String groups, String preference, TlsEngine engine, String expected)
            throws IOException {
        for (Sdk.Style style : Sdk.Style.values()) {
            try (Nginx nginx = new Nginx(folder, server(version, groups))) {
                List<Handshake> reported = new CopyOnWriteArrayList<>();
                Runnable call = () -> Sdk.call(
                        style,
                        nginx.uri(),
                        nginx.ca(),
                        1,
                        http -> http.engine(engine)
                                .cipherPreference(PREFERENCES.get(preference))
                                .handshakeListener(reported::add));

                if (expected.equals("refused")) {
                    assertThatThrownBy(call::run)
                            .isInstanceOf(PqPolicyException.class)
                            .hasMessageContaining(nginx.uri().toString())
                            .hasMessageFindingMatch(
                                    version.equals("1.3") ? "the server .*group" : "the server [^.]*TLS 1\\.[12]");
                    assertThat(nginx.stopAfter(0)).isEmpty();
                    assertThat(reported).isEmpty();
                } else {
                    call.run();
                    assertThat(nginx.stopAfter(1)).singleElement().satisfies(seen -> {
                        assertThat(seen.group()).isEqualTo(expected);
                        assertThat(seen.protocol()).isEqualTo("TLSv" + version);
                        assertThat(reported)
                                .singleElement()
                                .satisfies(handshake -> assertAgree(handshake, seen, engine));
                    });
                }
            }
        }
    }

    private static void assertAgree(Handshake handshake, Nginx.Request seen, TlsEngine engine) {
        assertThat(handshake.engine()).isEqualTo(engine);
        assertThat(handshake.group()).isEqualTo(NamedGroup.fromName(seen.group()));
        assertThat(handshake.postQuantum()).isEqualTo(seen.group().contains("MLKEM"));
        assertThat(handshake.tlsVersion()).hasToString(seen.protocol().replace("v", " "));
        assertThat(handshake.resumed()).isEqualTo(seen.reused().equals("r"));
        // OpenSSL has names of its own for the suites of TLS 1.2.
        String suite = seen.suite()
                .replace("ECDHE-RSA-", "TLS_ECDHE_RSA_WITH_")
                .replaceAll("AES(?=\\d)", "AES_")
                .replace('-', '_');
        assertThat(handshake.cipherSuite()).startsWith(suite);
    }
}
