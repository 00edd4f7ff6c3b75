package io.github.pqtls.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.pqtls.Handshake;
import io.github.pqtls.PqHttpClient;
import io.github.pqtls.PqPolicyException;
import io.github.pqtls.ProxyConfiguration;
import io.github.pqtls.TlsEngine;
import io.github.pqtls.cli.text.Subcommand;
import io.github.pqtls.testkit.EndpointCounts;
import io.github.pqtls.testkit.ServerConnection;
import io.github.pqtls.testkit.TestEndpoint;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.kms.KmsClient;
import software.amazon.awssdk.services.kms.model.DataKeySpec;
import software.amazon.awssdk.services.kms.model.GenerateDataKeyResponse;

/** Shows the product's promises against embedded endpoints. It exits 1 if one does not hold. */
@Command(
        name = "demo",
        description =
                "Envelope encryption over post-quantum TLS, a refusal, and the agent upgrading a classical client. Needs no AWS account.")
final class DemoCommand extends Subcommand {
    private static final String MESSAGE = "Recorded today, still secret tomorrow.";
    private static final Map<String, String> CONTEXT = Map.of("purpose", "demo");

    @Option(
            names = "--engine",
            paramLabel = "ENGINE",
            description = "One of ${COMPLETION-CANDIDATES}. Default: automatic, which is CRT on Linux.")
    private @Nullable TlsEngine engine;

    @Override
    public Integer call() throws GeneralSecurityException, IOException {
        PrintWriter out = out();
        boolean served = roundTrip(out);
        out.println();
        boolean refused = refusal(out);
        boolean found = true;
        // The build adds the agent only when it makes the command's jar.
        try (InputStream agent = DemoCommand.class.getResourceAsStream("/pq-agent.jar")) {
            if (agent != null) {
                out.println();
                found = AgentDemo.show(out, agent);
            }
        }
        out.flush();
        return served && refused && found ? 0 : 1;
    }

    private boolean roundTrip(PrintWriter out) throws GeneralSecurityException {
        List<Handshake> handshakes = new CopyOnWriteArrayList<>();
        try (TestEndpoint server = TestEndpoint.start();
                PqHttpClient http =
                        client(server).handshakeListener(handshakes::add).build();
                KmsClient kms = kms(server, http)) {
            out.println("1. Envelope encryption through KmsClient, against an embedded KMS at " + server.uri());
            String keyId = kms.createKey().keyMetadata().keyId();
            GenerateDataKeyResponse dataKey = kms.generateDataKey(
                    r -> r.keyId(keyId).keySpec(DataKeySpec.AES_256).encryptionContext(CONTEXT));
            byte[] nonce = new byte[12];
            new SecureRandom().nextBytes(nonce);
            byte[] sealed = aesGcm(Cipher.ENCRYPT_MODE, dataKey.plaintext(), nonce, MESSAGE.getBytes(UTF_8));
            SdkBytes unwrapped = kms.decrypt(
                            r -> r.ciphertextBlob(dataKey.ciphertextBlob()).encryptionContext(CONTEXT))
                    .plaintext();
            String opened = new String(aesGcm(Cipher.DECRYPT_MODE, unwrapped, nonce, sealed), UTF_8);

            out.printf("   Encrypted:   \"%s\" into %d bytes, under a new data key%n", MESSAGE, sealed.length);
            out.printf("   Decrypted:   \"%s\", with the key that KMS unwrapped%n", opened);
            for (Handshake seen : handshakes) {
                out.printf(
                        "   Client saw:  %s, %s, %s, on the %s engine; %d bytes sent, %d received%n",
                        seen.tlsVersion(),
                        seen.group(),
                        seen.cipherSuite(),
                        seen.engine(),
                        seen.bytesSent(),
                        seen.bytesReceived());
            }
            for (ServerConnection seen : server.connections()) {
                out.printf(
                        "   Server saw:  %s, %s, %s; %d requests%n",
                        seen.tlsVersion().replace("v", " "), seen.group(), seen.cipherSuite(), seen.requests());
            }
            return opened.equals(MESSAGE) && server.connections().stream().allMatch(ServerConnection::postQuantum);
        }
    }

    private boolean refusal(PrintWriter out) {
        try (TestEndpoint server =
                        TestEndpoint.builder().groups("x25519", "secp256r1").start();
                PqHttpClient http = client(server).build();
                KmsClient kms = kms(server, http)) {
            out.println("2. The same client, against a KMS with classical TLS only at " + server.uri());
            boolean refused = false;
            try {
                kms.generateDataKey(r -> r.keyId(server.createKey()).keySpec(DataKeySpec.AES_256));
                out.println("   Client saw:  a data key, which should have been refused");
            } catch (PqPolicyException e) {
                refused = true;
                out.println("   Client saw:  PqPolicyException");
                out.print(String.valueOf(e.rawMessage()).replaceAll("(.{1,96})(?: |$)", "                $1\n"));
            }
            EndpointCounts counts = server.counts();
            out.printf("   Server saw:  %d connections, %d requests%n", counts.accepted(), counts.requests());
            return refused && counts.requests() == 0;
        }
    }

    private PqHttpClient.Builder client(TestEndpoint server) {
        return PqHttpClient.builder()
                .engine(engine)
                .trustedCertificates(server.caFile())
                // The endpoint is on this machine, where a proxy from the environment could not reach it.
                .proxyConfiguration(ProxyConfiguration.builder()
                        .useSystemPropertyValues(false)
                        .useEnvironmentVariableValues(false)
                        .build());
    }

    private static KmsClient kms(TestEndpoint server, PqHttpClient http) {
        return KmsClient.builder()
                .httpClient(http)
                .endpointOverride(server.uri())
                // Pinned, so that the AWS settings of this machine change nothing.
                .fipsEnabled(false)
                .dualstackEnabled(false)
                .defaultsMode(DefaultsMode.STANDARD)
                .region(Region.US_EAST_1)
                .credentialsProvider(StaticCredentialsProvider.create(AwsBasicCredentials.create("demo", "demo")))
                .build();
    }

    private static byte[] aesGcm(int mode, SdkBytes key, byte[] nonce, byte[] input) throws GeneralSecurityException {
        Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
        cipher.init(mode, new SecretKeySpec(key.asByteArray(), "AES"), new GCMParameterSpec(128, nonce));
        return cipher.doFinal(input);
    }
}
