package io.github.pqtls.samples;

import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;
import javax.net.ssl.SSLHandshakeException;
import software.amazon.awssdk.core.exception.SdkException;

/** Runs a sample by name, for {@code ./pqtls sample}. No sample needs it. */
public final class Launcher {
    interface Program {
        void run(String[] args) throws Exception;
    }

    record Sample(String name, Program program, String summary) {}

    static final List<Sample> SAMPLES = List.of(
            new Sample("envelope-encryption", EnvelopeEncryption::main, "Encrypt a file under a KMS data key"),
            new Sample("async-envelope-encryption", AsyncEnvelopeEncryption::main, "The same, asynchronously"),
            new Sample("import-key-material", ImportKeyMaterial::main, "Import your own key material into KMS"),
            new Sample("certificates", Certificates::main, "Request or import, describe, list and export with ACM"),
            new Sample("secrets", Secrets::main, "Store and read a secret in Secrets Manager"),
            new Sample("tuned-service", TunedService::main, "A pool that tunes itself, with warm-up and metrics"),
            new Sample("lambda-handler", LambdaHandler::main, "Keep one client across Lambda invocations"),
            new Sample("gradual-rollout", GradualRollout::main, "Prefer, watch the counts, then require"),
            new Sample("assume-role", AssumeRole::main, "Call STS and KMS under one preference"));

    /** These are built in {@code samples/clouds}, and {@code ./pqtls} knows their names. */
    static final List<Sample> CLOUD_SAMPLES = List.of(
            new Sample("encryption-sdk", cloud("EncryptionSdk"), "The AWS Encryption SDK with a KMS keyring"),
            new Sample("vault-transit", cloud("VaultTransit"), "Encrypt with Vault's Transit engine"),
            new Sample("azure-key-vault", cloud("AzureKeyVault"), "Wrap a data key with Azure Key Vault"),
            new Sample("google-kms", cloud("GoogleKms"), "Encrypt with Google Cloud KMS, over gRPC or HTTP/JSON"));

    /** Only listed here. It needs Netty 4.2, so {@code ./pqtls} runs it from a jar of its own. */
    private static final Sample HTTP3 = new Sample(
            "http3",
            args -> {
                throw new IllegalArgumentException("This jar does not hold it. Run ./pqtls sample http3.");
            },
            "An HTTP/3 client and server that refuse a classical peer");

    /** Held, or the setting would be collected. BouncyCastle warns about the JDK's own security settings as it loads. */
    private static final Logger BOUNCY_CASTLE = Logger.getLogger("org.bouncycastle");

    static {
        BOUNCY_CASTLE.setLevel(Level.SEVERE);
    }

    private Launcher() {}

    public static void main(String[] args) throws Exception {
        System.exit(run(args));
    }

    /** Returns 0 for success, 1 if the sample failed and 2 for bad arguments. */
    static int run(String... args) throws Exception {
        if (args.length == 0 || args[0].equals("--help") || args[0].equals("-h")) {
            System.out.print(usage());
            return 0;
        }
        for (Sample sample : all()) {
            if (sample.name().equals(args[0])) {
                return run(sample, Arrays.copyOfRange(args, 1, args.length));
            }
        }
        System.err.print("There is no sample \"" + args[0] + "\".\n" + usage());
        return 2;
    }

    private static int run(Sample sample, String[] args) throws Exception {
        try {
            sample.program().run(args);
            return 0;
        } catch (IllegalArgumentException e) {
            System.err.println(sample.name() + ": " + e.getMessage());
            return 2;
        } catch (IOException | RuntimeException e) {
            Throwable cause = telling(e);
            System.err.println(sample.name() + ": " + cause.getClass().getSimpleName() + ": " + cause.getMessage());
            return 1;
        }
    }

    /** Other clouds' clients wrap a refusal in exceptions that do not repeat its text. */
    private static Throwable telling(Exception failure) {
        for (Throwable link = failure; link != null && !(link instanceof SdkException); link = link.getCause()) {
            if (link instanceof SSLHandshakeException) {
                return link;
            }
        }
        return failure instanceof CompletionException && failure.getCause() != null ? failure.getCause() : failure;
    }

    private static List<Sample> all() {
        return Stream.of(SAMPLES, List.of(HTTP3), CLOUD_SAMPLES)
                .flatMap(List::stream)
                .toList();
    }

    private static Program cloud(String className) {
        return args -> {
            try {
                Class.forName(Launcher.class.getPackageName() + ".clouds." + className)
                        .getMethod("main", String[].class)
                        .invoke(null, (Object) args);
            } catch (InvocationTargetException e) {
                throw e.getCause() instanceof Exception thrown ? thrown : e;
            }
        };
    }

    private static String usage() {
        StringBuilder text = new StringBuilder("""
                Usage: ./pqtls sample NAME [--region REGION] [--endpoint URL [--ca FILE]]
                A sample uses an embedded endpoint, unless --region sends it to AWS, which bills for that.
                The last three take --endpoint URL --key NAME --token-file FILE [--ca FILE] instead.
                http3 takes no --region, because we know of no HTTP/3 endpoint for AWS KMS.

                """);
        all().forEach(sample -> text.append("  %-27s%s%n".formatted(sample.name(), sample.summary())));
        return text.toString();
    }
}
