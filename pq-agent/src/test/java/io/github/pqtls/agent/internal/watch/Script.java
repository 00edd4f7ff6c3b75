package io.github.pqtls.agent.internal.watch;

import io.github.pqtls.internal.config.ExternalSettings;
import io.github.pqtls.internal.config.ProcessOptions;
import io.github.pqtls.internal.evidence.ProcessRecord;
import io.github.pqtls.internal.evidence.Sighting;
import io.github.pqtls.internal.policy.AgentPolicy;
import io.github.pqtls.internal.policy.Peer;
import io.github.pqtls.internal.policy.RefusalException;
import io.github.pqtls.internal.text.Warnings;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Plays conversations to a policy, with no socket. A step begins with "&gt;" if the client sends it, and else with "&lt;". */
public final class Script {
    public final ProcessRecord record = ProcessRecord.ofAgent();
    public final AgentPolicy policy;
    final List<String> warnings = new ArrayList<>();
    final Claims claims = new Claims();
    InetSocketAddress address = InetSocketAddress.createUnresolved("db.test", 5432);
    IntSupplier pieceSize = () -> Integer.MAX_VALUE;

    public Script(String guard, String hostPreferences) {
        ProcessOptions options = ProcessOptions.readAll(
                new ExternalSettings(Map.of("pqtls.guard", guard, "pqtls.hostPreferences", hostPreferences), Map.of()));
        policy = new AgentPolicy(record, () -> options);
        Warnings.divert(warnings::add);
    }

    Conversation play(List<String> steps) throws RefusalException {
        Warnings.divert(warnings::add);
        Conversation conversation = new Conversation(Peer.of(address, "library"), policy, claims);
        for (String step : steps) {
            ByteBuffer bytes = Flights.bytes(step.substring(1));
            while (bytes.hasRemaining()) {
                ByteBuffer piece = bytes.slice(bytes.position(), Math.min(bytes.remaining(), pieceSize.getAsInt()));
                bytes.position(bytes.position() + piece.remaining());
                if (step.charAt(0) == '>') {
                    conversation.sent(piece);
                } else if (!conversation.isDecided()) {
                    conversation.received(piece);
                }
            }
        }
        return conversation;
    }

    Conversation play(String... steps) throws RefusalException {
        return play(List.of(steps));
    }

    /** Such as "CLASSICAL db.test:5432 x25519 CLIENT", once for each connection. */
    public List<String> rows() {
        List<String> rows = new ArrayList<>();
        for (var entry : record.snapshot().sightings()) {
            Sighting seen = entry.sighting();
            String row = Stream.of(
                            seen.kind().name(),
                            seen.endpoint(),
                            seen.group(),
                            seen.cause().name())
                    .filter(part -> !part.isEmpty() && !part.equals("NONE"))
                    .collect(Collectors.joining(" "));
            Stream.generate(() -> row).limit(entry.connections()).forEach(rows::add);
        }
        return rows;
    }
}
