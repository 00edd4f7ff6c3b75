package io.github.pqtls.samples.http3;

import static io.github.pqtls.samples.http3.HybridHttp3.HYBRID;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.pqtls.samples.http3.HybridHttp3.Target;
import io.netty.channel.Channel;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.pkitesting.X509Bundle;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.PrintStream;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class HybridHttp3Test {
    private final EventLoopGroup loop = new MultiThreadIoEventLoopGroup(1, NioIoHandler.newFactory());
    private final AtomicInteger requests = new AtomicInteger();
    private final ByteArrayOutputStream console = new ByteArrayOutputStream();

    @TempDir
    Path folder;

    @AfterEach
    void stop() throws InterruptedException {
        loop.shutdownGracefully(0, 10, TimeUnit.SECONDS).await();
    }

    @Test
    void byDefaultOnlyTheHybridPairConnects() throws Exception {
        assertThat(run()).as(printed()).isZero();

        assertThat(printed())
                .containsSubsequence("Status 200", "counted: 1", "Refused", "counted: 0", "Refused", "counted: 0");
    }

    @Test
    void aServerWithOnlyTheHybridGetsTheRequest() throws Exception {
        X509Bundle certificate = Target.certificate("localhost");

        assertThat(run("--endpoint", serve(HYBRID, certificate), "--ca", pem(certificate)))
                .as(printed())
                .isZero();
        assertThat(printed()).contains("Status 200 and 6 bytes");
        assertThat(requests).hasValue(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"X25519", "P-256"})
    void aClassicalServerGetsNoRequest(String group) throws Exception {
        X509Bundle certificate = Target.certificate("localhost");

        assertRefused("share no group", "--endpoint", serve(group, certificate), "--ca", pem(certificate));
    }

    @Test
    void aTrustedCertificateForAnotherHostIsRejected() throws Exception {
        X509Bundle certificate = Target.certificate("other.test");

        assertRefused("CERTIFICATE_VERIFY_FAILED", "--endpoint", serve(HYBRID, certificate), "--ca", pem(certificate));
    }

    @Test
    void anUntrustedCertificateIsRejected() throws Exception {
        String endpoint = serve(HYBRID, Target.certificate("localhost"));

        assertRefused("CERTIFICATE_VERIFY_FAILED", "--endpoint", endpoint);
        assertRefused(
                "CERTIFICATE_VERIFY_FAILED", "--endpoint", endpoint, "--ca", pem(Target.certificate("localhost")));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "--region x",
                "--endpoint",
                "--ca x",
                "--endpoint http://localhost",
                "--endpoint https://localhost --ca missing.pem"
            })
    void aBadFlagRunsNothing(String flags) throws Exception {
        assertThat(run(flags.split(" ", -1))).isEqualTo(2);
        assertThat(printed()).contains("Usage:").doesNotContain("calls");
    }

    @Test
    void theHeaderNamesTheVersionsThatAreTested() throws Exception {
        String source = Files.readString(Path.of("src/main/java/io/github/pqtls/samples/http3/HybridHttp3.java"));

        assertThat(Pattern.compile("(?m)^ \\* [\\w.]+:([\\w-]+):(\\S+)$")
                        .matcher(source)
                        .results())
                .isNotEmpty()
                .allSatisfy(it -> assertThat(System.getProperty("java.class.path"))
                        .contains(File.separator + it.group(1) + "-" + it.group(2) + ".jar"));
    }

    private void assertRefused(String reason, String... args) throws Exception {
        assertThat(run(args)).as(printed()).isOne();
        assertThat(printed()).contains("SSLHandshakeException", reason);
        assertThat(requests).hasValue(0);
    }

    private String serve(String group, X509Bundle certificate) throws InterruptedException {
        Channel server = HybridHttp3.serve(
                loop,
                HybridHttp3.serverTls(group, certificate.getKeyPair().getPrivate(), certificate.getCertificatePath()),
                new InetSocketAddress("localhost", 0),
                requests);
        return "https://localhost:" + ((InetSocketAddress) server.localAddress()).getPort();
    }

    private String pem(X509Bundle certificate) throws Exception {
        return Files.writeString(folder.resolve("ca.pem"), certificate.getCertificatePEM())
                .toString();
    }

    private int run(String... args) throws Exception {
        PrintStream out = System.out;
        PrintStream err = System.err;
        console.reset();
        System.setOut(new PrintStream(console, true, UTF_8));
        System.setErr(System.out);
        try {
            return Target.run(args);
        } finally {
            System.setOut(out);
            System.setErr(err);
        }
    }

    private String printed() {
        return console.toString(UTF_8);
    }
}
