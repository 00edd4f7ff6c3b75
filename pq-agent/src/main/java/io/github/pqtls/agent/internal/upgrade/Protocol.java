package io.github.pqtls.agent.internal.upgrade;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.bouncycastle.tls.AlertDescription;
import org.bouncycastle.tls.ContentType;
import org.bouncycastle.tls.RenegotiationPolicy;
import org.bouncycastle.tls.TlsClientProtocol;

/** BouncyCastle's TLS, fed one record at a time. Unlike its own engine, it can close one direction, and queues no clear text. */
final class Protocol extends TlsClientProtocol {
    private static final ByteBuffer[] NOWHERE = {};

    private ByteBuffer[] targets = NOWHERE;
    private int next;
    private int produced;
    private boolean ready;
    private boolean goodbyeHeard;

    /** Decrypts in place. The targets must have room, and it returns how many bytes they got. */
    int take(byte[] record, int offset, int length, ByteBuffer[] into, int first) throws IOException {
        targets = into;
        next = first;
        produced = 0;
        try {
            offerInput(record, offset, length);
            return produced;
        } finally {
            targets = NOWHERE;
        }
    }

    boolean heardGoodbye() {
        return goodbyeHeard;
    }

    void sayGoodbye() throws IOException {
        raiseAlertWarning(AlertDescription.close_notify, "The client has closed its direction");
    }

    /** All that is still to be sent. */
    ByteBuffer drain() {
        ByteBuffer unsent = ByteBuffer.allocate(getAvailableOutputBytes());
        readOutput(unsent, unsent.capacity());
        return unsent.flip();
    }

    /** Moves as many whole records as fit, and returns their size. */
    int move(ByteBuffer target) {
        int moved = 0;
        for (int size = previewOutputRecord(); size > 0 && size <= target.remaining(); size = previewOutputRecord()) {
            moved += readOutput(target, size);
        }
        return moved;
    }

    /** A server of TLS 1.2 may ask for the client's certificate only then. */
    @Override
    protected int getRenegotiationPolicy() {
        return RenegotiationPolicy.ACCEPT;
    }

    @Override
    protected void completeHandshake() throws IOException {
        super.completeHandshake();
        ready = true;
    }

    @Override
    protected void processRecord(short type, byte[] bytes, int offset, int length) throws IOException {
        if (type != ContentType.application_data || !ready) {
            super.processRecord(type, bytes, offset, length);
            return;
        }
        while (produced < length) {
            ByteBuffer target = targets[next++];
            int count = Math.min(target.remaining(), length - produced);
            target.put(bytes, offset + produced, count);
            produced += count;
        }
    }

    @Override
    protected void handleAlertWarningMessage(short alert) throws IOException {
        if (alert == AlertDescription.close_notify && ready) {
            goodbyeHeard = true;
        } else {
            super.handleAlertWarningMessage(alert);
        }
    }
}
