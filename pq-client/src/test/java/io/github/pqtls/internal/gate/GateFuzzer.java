package io.github.pqtls.internal.gate;

import io.github.pqtls.CipherPreference;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;

/** The Jazzer target for the gate's parser. {@code .ci/fuzz} runs it. */
public final class GateFuzzer {
    private GateFuzzer() {}

    /** Writes valid flights into a folder, for the fuzzer to start from. */
    public static void main(String[] arguments) throws IOException {
        Path corpus = Files.createDirectories(Path.of(arguments[0]));
        Files.write(corpus.resolve("hybrid"), Flights.records(Flights.hybridHello()));
        Files.write(
                corpus.resolve("resumed"),
                Flights.records(
                        Flights.hello(Flights.TLS_1_3, Flights.keyShare(Flights.X25519, 32), Flights.PRE_SHARED_KEY)));
        Files.write(corpus.resolve("retry"), Flights.records(Flights.retry(Flights.HYBRID), Flights.hybridHello()));
        Files.write(corpus.resolve("tls12"), Flights.records(Flights.tls12(0xC02F, Flights.X25519)));
        Files.write(corpus.resolve("alert"), Flights.record(21, new byte[] {2, 40}));
    }

    public static void fuzzerTestOneInput(byte[] flight) {
        new Records().follow(ByteBuffer.wrap(flight));
        ServerAnswer whole = Flights.parse(List.of(flight));
        ServerAnswer inPieces = Flights.parse(Flights.split(flight, new Random(flight.length), 64));
        if (!Objects.equals(whole, inPieces)) {
            throw new AssertionError("Splitting changed " + whole + " into " + inPieces);
        }
        if (whole != null
                && Verdict.of(whole, CipherPreference.requirePostQuantum()) instanceof Verdict.Accepted accepted) {
            // Looked for in the raw bytes, without the parser.
            String content = HexFormat.of().formatHex(handshakeContent(flight));
            String share = Map.of(0x11EC, "0033046411ec0460", 0x11EB, "0033048511eb0481", 0x11ED, "0033068511ed0681")
                    .get(accepted.group().codePoint());
            if (share == null || !content.contains(share) || !content.contains("002b00020304")) {
                throw new AssertionError("Accepted " + accepted + " without its key share, or without TLS 1.3");
            }
        }
    }

    private static byte[] handshakeContent(byte[] flight) {
        ByteArrayOutputStream content = new ByteArrayOutputStream();
        for (int at = 0; at + 5 <= flight.length; ) {
            int length = Math.min(flight.length - at - 5, ((flight[at + 3] & 0xFF) << 8) | (flight[at + 4] & 0xFF));
            content.write(flight, at + 5, flight[at] == 22 ? length : 0);
            at += 5 + length;
        }
        return content.toByteArray();
    }
}
