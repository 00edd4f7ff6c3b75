package io.github.pqtls.bench.jmh;

import static java.util.Objects.requireNonNull;

import io.github.pqtls.NamedGroup;
import io.github.pqtls.bench.client.Api;
import io.github.pqtls.bench.client.Client;
import io.github.pqtls.bench.client.Contender;
import io.github.pqtls.bench.client.Session;
import io.github.pqtls.bench.client.Trial;
import io.github.pqtls.bench.report.Section;
import io.github.pqtls.bench.report.Table;
import io.github.pqtls.bench.run.Mode;
import io.github.pqtls.bench.run.Run;
import io.github.pqtls.testkit.KeyType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import software.amazon.awssdk.core.exception.SdkException;

/** A full handshake with an ML-DSA chain, beside RSA and ECDSA. */
public final class CertificateSuite {
    private CertificateSuite() {}

    public static Section run(Run run) {
        Section section = new Section("Handshakes by certificate");
        section.note("A server proves its identity with a chain of certificates. Most chains are signed with RSA "
                + "or ECDSA, and ML-DSA is the post-quantum alternative. One operation here is a full handshake"
                + " and one call. The server's certificate and its issuer's have the same type of key.");
        section.note("The test server needs the slower BouncyCastle to sign with ML-DSA. It also uses that library"
                + " for the group SecP256r1MLKEM768, so the rows with that group differ in the certificate "
                + "alone.");
        List<Contender> engines = new ArrayList<>(
                List.of(new Contender(Client.PQ_BOUNCY_CASTLE, NamedGroup.SECP256R1_MLKEM768, Api.SYNC)));
        if (run.mode() != Mode.QUICK) {
            engines.add(Contender.hybrid(Client.PQ_BORINGSSL, Api.SYNC));
            engines.add(Contender.hybrid(Client.PQ_CRT, Api.SYNC));
        }
        List<Trial> trials = new ArrayList<>();
        for (Contender who : engines) {
            for (KeyType chain : KeyType.values()) {
                Trial trial = new Trial(who, Trial.Kind.FULL, 1, chain);
                if (chain != KeyType.ML_DSA_65 || accepted(run, trial, section)) {
                    trials.add(trial);
                }
            }
        }
        CallRunner runner = new CallRunner(
                run,
                "certificates",
                section,
                List.of("Client", "Group", "Chain"),
                trial -> List.of(trial.who().client(), trial.who().group(), requireNonNull(trial.chain())));
        runner.measure(trials);
        runner.table().chart(Table.Kind.BARS, "Time", List.of("Client"), List.of("Chain"), "p50 µs", Map.of());
        runner.table().chart(Table.Kind.BARS, "Size", List.of("Client"), List.of("Chain"), "Bytes received", Map.of());
        return section;
    }

    /** Tries one call, since the answer depends on the engine's version and on the JDK. */
    private static boolean accepted(Run run, Trial trial, Section section) {
        try {
            new Session(run.server(), trial).close();
            return true;
        } catch (SdkException | IllegalArgumentException e) {
            section.quotes()
                    .put(trial.who().client() + " did not accept the ML-DSA chain", String.valueOf(e.getMessage()));
            return false;
        }
    }
}
