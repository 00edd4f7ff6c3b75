package io.github.pqtls.agent.internal.watch;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.github.pqtls.internal.evidence.Sighting;
import io.github.pqtls.internal.gate.Records;
import io.github.pqtls.internal.policy.AgentPolicy;
import io.github.pqtls.internal.policy.Peer;
import io.github.pqtls.internal.policy.RefusalException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Follows one connection until it is known what protects it, and tells the policy. It is given each byte before the other
 * side gets it. Not thread-safe.
 */
public final class Conversation {
    /** Of a client before TLS, and of a server's answers to that. A CONNECT may hold a Kerberos ticket. */
    private static final int MOST_PRELUDE_BYTES = 64 * 1024;

    /** Of a server that speaks first, as those of MySQL and SMTP do. */
    private static final int MOST_GREETING_BYTES = 1024;

    /** Enough to tell a record's header, or the start of a ClientHello. */
    public static final int GLANCE = 6;

    /** What the connection amounts to if it ends now, with no TLS. */
    private enum Stage {
        /** Nothing, or only a request for a tunnel. */
        EMPTY,
        /** The server has spoken unasked. */
        GREETED,
        /** The client has asked for TLS. */
        ASKED,
        /** It has been recorded as having no TLS. */
        PLAIN,
        /** It has been recorded as unreadable. */
        OPAQUE
    }

    private final AgentPolicy policy;
    private final Claims claims;
    private Peer peer;
    private Stage stage = Stage.EMPTY;

    /** The start of a message of the client's, one character for each byte. */
    private final StringBuilder unfinished = new StringBuilder(0);

    private @Nullable ProxyAnswer proxyAnswer;
    private @Nullable Handshake handshake;
    private RecordReader fromClient = new RecordReader();
    private boolean greetedSocks;
    private long sent;
    private long received;

    public Conversation(Peer peer, AgentPolicy policy, Claims claims) {
        this.peer = peer;
        this.policy = policy;
        this.claims = claims;
    }

    /** It then wants none of the server's bytes, and of the client's only those that {@link #skipSent} leaves. */
    public boolean isDecided() {
        return handshake != null ? handshake.isOver() : stage.compareTo(Stage.PLAIN) >= 0;
    }

    /**
     * Passes over the client's next bytes that cannot change anything, and returns how many those are. It leaves the headers of
     * TLS records, since a client may end TLS and go on, and without TLS the start of each write, which may be a ClientHello.
     */
    public long skipSent(long available, boolean startOfWrite) {
        if (!isDecided()) {
            return 0;
        }
        if (handshake != null) {
            return fromClient.skip(available);
        }
        return startOfWrite && stage == Stage.PLAIN ? 0 : available;
    }

    /** Whether a server has sent something, to which the client has said nothing. */
    public boolean isUnanswered() {
        return handshake == null && stage == Stage.GREETED;
    }

    public void sent(ByteBuffer bytes) throws RefusalException {
        if (handshake == null && unfinished.isEmpty() && stage != Stage.OPAQUE && startsHello(bytes)) {
            handshake = new Handshake(peer, policy, claims);
        }
        if (handshake != null) {
            readRecords(bytes);
        } else if (stage.compareTo(Stage.PLAIN) < 0) {
            unfinished.append(ISO_8859_1.decode(bytes));
            readMessages();
        }
    }

    public void received(ByteBuffer bytes) throws RefusalException {
        if (handshake != null) {
            handshake.received(bytes);
            return;
        }
        if (proxyAnswer != null && proxyAnswer.consume(bytes)) {
            proxyAnswer = null;
        }
        received += bytes.remaining();
        if (bytes.hasRemaining() && stage.compareTo(Stage.PLAIN) < 0) {
            if (!unfinished.isEmpty() || received > (stage == Stage.ASKED ? MOST_PRELUDE_BYTES : MOST_GREETING_BYTES)) {
                plain();
            } else if (stage == Stage.EMPTY && !greetedSocks) {
                stage = Stage.GREETED;
            }
        }
    }

    /** Bytes go straight from a file to the socket, so no TLS library has had them. */
    public void sentUnseen() {
        if (handshake != null) {
            leaveTls(handshake);
        } else if (stage.compareTo(Stage.PLAIN) < 0) {
            plain();
        }
    }

    /** For when the connection closes, or no TLS is to be expected any more. */
    public void settle() {
        if (handshake != null) {
            handshake.settle();
        } else if (stage == Stage.GREETED || stage == Stage.ASKED || !unfinished.isEmpty()) {
            plain();
        }
    }

    private void readRecords(ByteBuffer bytes) throws RefusalException {
        while (bytes.hasRemaining() && handshake != null) {
            ByteBuffer body = fromClient.next(bytes);
            if (fromClient.type() == RecordReader.NOT_TLS) {
                leaveTls(handshake);
            } else if (body.hasRemaining()) {
                if (fromClient.type() == Records.HANDSHAKE && handshake.hasNoMoreMessages()) {
                    handshake = new Handshake(peer, policy, claims);
                }
                handshake.sent(fromClient.type(), body);
            }
        }
    }

    /** The client has ended TLS or given it up, and goes on without. */
    private void leaveTls(Handshake ended) {
        peer = ended.peer();
        handshake = null;
        fromClient = new RecordReader();
        if (stage != Stage.PLAIN) {
            plain();
        }
    }

    private void readMessages() throws RefusalException {
        while (!unfinished.isEmpty()) {
            Preludes.Message message = Preludes.read(unfinished, greetedSocks);
            Preludes.Kind kind = message.kind();
            if (kind == Preludes.Kind.CLIENT_HELLO) {
                ByteBuffer bytes = ISO_8859_1.encode(unfinished.toString());
                forget();
                handshake = new Handshake(peer, policy, claims);
                readRecords(bytes);
            } else if (kind == Preludes.Kind.WRAPPED_TLS) {
                forget();
                policy.unreadable(peer, Sighting.Cause.UNREADABLE);
                stage = Stage.OPAQUE;
            } else if (kind == Preludes.Kind.DATA
                    || sent + (kind == Preludes.Kind.UNFINISHED ? unfinished.length() : message.length())
                            > MOST_PRELUDE_BYTES) {
                plain();
            } else if (kind == Preludes.Kind.UNFINISHED) {
                return;
            } else {
                sent += message.length();
                unfinished.delete(0, message.length());
                prelude(kind, message.target());
            }
        }
        forget();
    }

    private void prelude(Preludes.Kind kind, @Nullable InetSocketAddress target) {
        greetedSocks = kind == Preludes.Kind.SOCKS_GREETING;
        proxyAnswer = null;
        if (kind == Preludes.Kind.PRELUDE) {
            stage = Stage.ASKED;
        } else if (target != null) {
            // What follows is another server's conversation.
            peer = peer.tunnelledTo(target.getHostString(), target.getPort());
            proxyAnswer = new ProxyAnswer();
            received = 0;
        }
    }

    private void plain() {
        boolean http = Preludes.isHttp(unfinished);
        forget();
        stage = Stage.PLAIN;
        policy.plain(peer, http);
    }

    /** These bytes may be a payload or a proxy's password. */
    private void forget() {
        unfinished.setLength(0);
        unfinished.trimToSize();
    }

    /** Spares the usual connection the patterns. */
    private static boolean startsHello(ByteBuffer bytes) {
        int at = bytes.position();
        return bytes.remaining() >= GLANCE
                && bytes.get(at) == Records.HANDSHAKE
                && bytes.get(at + 1) == 3
                && bytes.get(at + 5) == 1;
    }
}
