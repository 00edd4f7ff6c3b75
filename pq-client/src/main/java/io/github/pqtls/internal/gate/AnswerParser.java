package io.github.pqtls.internal.gate;

import static io.github.pqtls.internal.gate.Records.ALERT;
import static io.github.pqtls.internal.gate.Records.CHANGE_CIPHER_SPEC;
import static io.github.pqtls.internal.gate.Records.HANDSHAKE;
import static io.github.pqtls.internal.gate.ServerHello.require;

import io.github.pqtls.internal.text.Text;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Follows a server's records until they show its key exchange: the final ServerHello in TLS 1.3, the ServerKeyExchange
 * in TLS 1.2. It takes one byte at a time, so how the bytes were split cannot change the answer.
 */
public final class AnswerParser {
    /** All that a server may send before its handshake is done. */
    static final int HANDSHAKE_BYTES = 256 * 1024;

    private static final int SERVER_HELLO = 2;
    private static final int CERTIFICATE = 11;
    private static final int SERVER_KEY_EXCHANGE = 12;
    private static final int CERTIFICATE_STATUS = 22;

    private static final int WARNING = 1;
    private static final int NAMED_CURVE = 3;

    private final ByteBuffer recordHeader = ByteBuffer.allocate(5);
    private final ByteBuffer alert = ByteBuffer.allocate(2);
    private final ByteBuffer messageHeader = ByteBuffer.allocate(4);
    private int recordLeft;
    private int messageLeft;
    /** Null while a message is being skipped. */
    private @Nullable ByteBuffer message;

    private boolean retried;
    private @Nullable ServerHello tls12Hello;
    private @Nullable ServerAnswer answer;

    /** Returns null until there is an answer, and from then on always that answer. */
    public @Nullable ServerAnswer feed(ByteBuffer bytes) {
        try {
            while (answer == null && bytes.hasRemaining()) {
                recordByte(bytes.get());
            }
        } catch (ProtocolException e) {
            answer = new ServerAnswer.Malformed(Text.reason(e));
        }
        return answer;
    }

    private void recordByte(byte next) throws ProtocolException {
        if (recordLeft == 0) {
            if (!recordHeader.put(next).hasRemaining()) {
                startRecord();
            }
            return;
        }
        recordLeft--;
        switch (recordHeader.get(0)) {
            case HANDSHAKE -> messageByte(next);
            case ALERT -> alertByte(next);
            default -> changeCipherSpec();
        }
    }

    private void startRecord() throws ProtocolException {
        int type = recordHeader.get(0);
        recordLeft = Short.toUnsignedInt(recordHeader.getShort(3));
        recordHeader.clear();
        require(recordHeader.get(1) == 3, "the answer is not TLS; the port may serve plain HTTP");
        require(
                type == HANDSHAKE || type == ALERT || type == CHANGE_CIPHER_SPEC,
                "a record of type " + type + " comes before the key exchange");
        require(recordLeft > 0 && recordLeft <= Records.CONTENT, "a record has a length of " + recordLeft + " bytes");
        require(type == HANDSHAKE || messageHeader.position() == 0, "another record interrupts a handshake message");
    }

    private void alertByte(byte next) {
        if (!alert.put(next).hasRemaining()) {
            alert.clear();
            int description = Byte.toUnsignedInt(alert.get(1));
            // Old servers warn of an unrecognised name and carry on.
            if (alert.get(0) != WARNING || description == 0) {
                answer = new ServerAnswer.Alert(description);
            }
        }
    }

    private void changeCipherSpec() throws ProtocolException {
        if (tls12Hello != null) {
            chose(tls12Hello, ServerAnswer.NO_GROUP);
        } else {
            require(retried, "ChangeCipherSpec comes before the ServerHello");
        }
    }

    private void messageByte(byte next) throws ProtocolException {
        if (messageHeader.hasRemaining()) {
            if (messageHeader.put(next).hasRemaining()) {
                return;
            }
            startMessage();
        } else {
            messageLeft--;
            if (message != null) {
                message.put(next);
            }
        }
        if (messageLeft == 0 && answer == null) {
            messageHeader.clear();
            if (message != null) {
                endMessage(message.flip());
            }
        }
    }

    private void startMessage() throws ProtocolException {
        int type = Byte.toUnsignedInt(messageHeader.get(0));
        messageLeft = messageHeader.getInt(0) & 0xFFFFFF;
        message = null;
        if (tls12Hello == null) {
            require(type == SERVER_HELLO, "handshake message " + type + " comes before the ServerHello");
        } else {
            require(type != SERVER_HELLO, "the ServerHello is repeated");
        }
        boolean skipped = type == CERTIFICATE || type == CERTIFICATE_STATUS;
        int limit = skipped ? HANDSHAKE_BYTES : Records.CONTENT;
        require(
                messageLeft <= limit,
                "handshake message " + type + " has " + messageLeft + " bytes, over the limit of " + limit);
        if (type == SERVER_HELLO || type == SERVER_KEY_EXCHANGE) {
            message = ByteBuffer.allocate(messageLeft);
        } else if (!skipped && tls12Hello != null) {
            chose(tls12Hello, ServerAnswer.NO_GROUP);
        }
    }

    private void endMessage(ByteBuffer body) throws ProtocolException {
        if (tls12Hello != null) {
            require(body.remaining() > 3, "the ServerKeyExchange is truncated");
            chose(
                    tls12Hello,
                    body.get(0) == NAMED_CURVE ? Short.toUnsignedInt(body.getShort(1)) : ServerAnswer.NO_GROUP);
            return;
        }
        ServerHello hello = ServerHello.parse(body);
        if (hello.retry()) {
            require(!retried, "the HelloRetryRequest is repeated");
            retried = true;
        } else if (hello.version() == ServerAnswer.TLS_1_3) {
            chose(hello, hello.group());
        } else {
            require(!retried, "the version changes after a HelloRetryRequest");
            if (hello.version() == ServerAnswer.TLS_1_2 && Registry.ecdheSuite(hello.cipherSuite()) != null) {
                tls12Hello = hello;
            } else {
                chose(hello, ServerAnswer.NO_GROUP);
            }
        }
    }

    /** Null unless the server has chosen TLS 1.2, in which its certificate comes before its key exchange. */
    @Nullable
    String tls12Suite() {
        return tls12Hello == null ? null : Registry.cipherSuite(tls12Hello.cipherSuite());
    }

    private void chose(ServerHello hello, int group) {
        answer = new ServerAnswer.Choice(hello.version(), group, hello.cipherSuite(), hello.preSharedKey(), retried);
    }
}
