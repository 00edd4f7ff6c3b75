package io.github.pqtls.agent.internal.watch;

import io.github.pqtls.internal.evidence.Sighting;
import io.github.pqtls.internal.gate.AnswerParser;
import io.github.pqtls.internal.gate.Records;
import io.github.pqtls.internal.gate.ServerAnswer;
import io.github.pqtls.internal.policy.AgentPolicy;
import io.github.pqtls.internal.policy.Peer;
import io.github.pqtls.internal.policy.RefusalException;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Follows one TLS handshake, from the ClientHello to the first encrypted bytes that may be data. */
final class Handshake {
    private static final int LARGEST_HELLO = 128 * 1024;

    /** TLS 1.3 encrypts a client's alert, with which it gives up, in 19 to 35 bytes. A Finished has at least 53. */
    private static final int LARGEST_ALERT = 40;

    /** A client that leaves sooner has cancelled. */
    private static final long SUSPICIOUS_SILENCE = Duration.ofSeconds(1).toNanos();

    private final AgentPolicy policy;
    private final Claims claims;
    private final RecordReader fromServer = new RecordReader();
    private final AnswerParser parser = new AnswerParser();
    private final long startedAt = System.nanoTime();
    private Peer peer;
    private @Nullable ByteArrayOutputStream hello = new ByteArrayOutputStream();
    private int helloSize = -1;
    private AgentPolicy.Offer offer = new AgentPolicy.Offer(false, false);
    private @Nullable ServerAnswer answer;
    private @Nullable Sighting sighting;
    private long encryptedBytes;
    private boolean heard;
    private boolean sentAlert;
    private boolean claimed;
    private boolean over;

    Handshake(Peer peer, AgentPolicy policy, Claims claims) {
        this.peer = peer;
        this.policy = policy;
        this.claims = claims;
    }

    boolean isOver() {
        return over;
    }

    /** Whether a handshake record from the client would begin another. In TLS 1.2 it may also be a renegotiation. */
    boolean hasNoMoreMessages() {
        return sentAlert || answer instanceof ServerAnswer.Alert || (encryptedBytes > 0 && (claimed || isTls13()));
    }

    /** The connection has ended. */
    void settle() {
        if (!heard && !over && System.nanoTime() - startedAt > SUSPICIOUS_SILENCE) {
            policy.unanswered(peer, offer);
        }
    }

    Peer peer() {
        return peer;
    }

    /** A part of the body of one of the client's records. */
    void sent(int type, ByteBuffer body) throws RefusalException {
        sentAlert |= type == Records.ALERT;
        if (type == Records.HANDSHAKE) {
            collectHello(body);
        } else if (type == Records.ENCRYPTED) {
            encryptedBytes += body.remaining();
            if (!over && (!isTls13() || encryptedBytes > LARGEST_ALERT)) {
                carriesData();
            }
        }
    }

    void received(ByteBuffer bytes) throws RefusalException {
        heard |= bytes.hasRemaining();
        while (bytes.hasRemaining() && !over) {
            int start = bytes.position();
            ByteBuffer body = fromServer.next(bytes);
            if (answer == null) {
                answer = parser.feed(bytes.slice(start, bytes.position() - start));
                if (answer instanceof ServerAnswer.Choice choice) {
                    sighting = policy.chosen(peer, offer, choice, Duration.ofNanos(System.nanoTime() - startedAt));
                }
            }
            // In TLS 1.3 the rest of the handshake looks like data, and a client reads none before its own Finished.
            if (fromServer.type() == Records.ENCRYPTED && body.hasRemaining() && answer != null && !isTls13()) {
                carriesData();
            }
        }
    }

    private boolean isTls13() {
        return answer instanceof ServerAnswer.Choice choice && choice.version() == ServerAnswer.TLS_1_3;
    }

    /** With no choice, this is early data, or the client has made sense of an answer that the parser could not. */
    private void carriesData() throws RefusalException {
        if (sighting != null) {
            policy.carriesData(sighting);
        } else {
            policy.unreadable(peer, Sighting.Cause.UNREADABLE);
        }
        over = true;
    }

    private void collectHello(ByteBuffer part) {
        if (hello == null) {
            return;
        }
        byte[] bytes = new byte[part.remaining()];
        part.get(bytes);
        hello.writeBytes(bytes);
        if (helloSize < 0 && hello.size() >= 4) {
            helloSize = ByteBuffer.wrap(hello.toByteArray()).getInt() & 0xFFFFFF;
        }
        if (helloSize > LARGEST_HELLO) {
            hello = null;
        } else if (helloSize >= 0 && hello.size() >= 4 + helloSize) {
            ClientHello parsed = ClientHello.parse(ByteBuffer.wrap(hello.toByteArray(), 4, helloSize));
            hello = null;
            if (parsed != null) {
                peer = peer.withServerName(parsed.serverName());
                offer = parsed.offer();
                claimed = claims.take(parsed.random());
                over = claimed;
            }
        }
    }
}
