package io.github.pqtls.agent.internal.upgrade;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.security.Principal;
import java.util.ArrayList;
import java.util.List;
import javax.security.auth.x500.X500Principal;
import org.bouncycastle.tls.AlertDescription;
import org.bouncycastle.tls.AlertLevel;
import org.bouncycastle.tls.ContentType;
import org.bouncycastle.tls.ExtensionType;
import org.bouncycastle.tls.RenegotiationPolicy;
import org.bouncycastle.tls.TlsClientProtocol;
import org.bouncycastle.tls.TlsFatalAlert;
import org.bouncycastle.tls.TlsUtils;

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
        if (type == ContentType.alert && length != 2) {
            // BouncyCastle would join it to the next, even across a change of keys.
            throw new TlsFatalAlert(AlertDescription.decode_error, "An alert has " + length + " bytes");
        }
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

    /** BouncyCastle ignores the warnings that it does not know, and the JDK does not. */
    @Override
    protected void handleAlertMessage(short level, short alert) throws IOException {
        if (alert == AlertDescription.close_notify && isConnected()) {
            goodbyeHeard = true;
        } else if (level == AlertLevel.warning
                && alert != AlertDescription.user_canceled
                && (isHandshaking() || AlertDescription.getName(alert).equals("UNKNOWN"))) {
            throw new TlsFatalAlert(
                    AlertDescription.handshake_failure,
                    "received handshake warning: " + AlertDescription.getName(alert));
        } else {
            super.handleAlertMessage(level, alert);
        }
    }

    // The names of the CAs that a server takes go round BouncyCastle, which rejects some that the JDK reads.

    @Override
    protected void receiveCertificateRequest(ByteArrayInputStream message) throws IOException {
        ByteArrayOutputStream rest = new ByteArrayOutputStream();
        TlsUtils.writeOpaque8(TlsUtils.readOpaque8(message), rest);
        if (TlsUtils.isTLSv12(getContext())) {
            TlsUtils.writeOpaque16(TlsUtils.readOpaque16(message), rest);
        }
        ((Client) getPeer()).issuers = names(message);
        TlsUtils.writeUint16(0, rest);
        super.receiveCertificateRequest(new ByteArrayInputStream(rest.toByteArray()));
    }

    @Override
    protected void receive13CertificateRequest(ByteArrayInputStream message, boolean late) throws IOException {
        ByteArrayOutputStream rest = new ByteArrayOutputStream();
        TlsUtils.writeOpaque8(TlsUtils.readOpaque8(message), rest);
        var extensions = readExtensionsData(TlsUtils.readOpaque16(message));
        assertEmpty(message);
        if (extensions.remove(ExtensionType.certificate_authorities) instanceof byte[] names) {
            ((Client) getPeer()).issuers = names(new ByteArrayInputStream(names));
        }
        TlsUtils.writeOpaque16(writeExtensionsData(extensions), rest);
        super.receive13CertificateRequest(new ByteArrayInputStream(rest.toByteArray()), late);
    }

    private static Principal[] names(ByteArrayInputStream message) throws IOException {
        ByteArrayInputStream list = new ByteArrayInputStream(TlsUtils.readOpaque16(message));
        assertEmpty(message);
        List<X500Principal> names = new ArrayList<>();
        while (list.available() > 0) {
            names.add(new X500Principal(TlsUtils.readOpaque16(list)));
        }
        return names.toArray(X500Principal[]::new);
    }
}
