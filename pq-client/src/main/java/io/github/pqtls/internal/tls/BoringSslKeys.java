package io.github.pqtls.internal.tls;

import io.github.pqtls.internal.gate.HandshakeException;
import io.github.pqtls.internal.gate.Reason;
import java.nio.charset.StandardCharsets;
import shaded.pqtls.io.netty.internal.tcnative.SSL;

/** Gives BoringSSL a client's key and chain, which it takes only as PEM. */
final class BoringSslKeys {
    private BoringSslKeys() {}

    /** A key that cannot be exported stays where it is, and the {@link OpaqueKeySigner} signs with it. */
    static void use(long ssl, ClientIdentity.Key key) throws Exception {
        // The keys at the start chose this engine, but a renewal may bring any kind.
        if (!key.isCommonOrExportableEd25519()) {
            throw new HandshakeException(new Reason(
                    Reason.Kind.BROKEN,
                    "BoringSSL cannot sign with the client's " + key,
                    "Give the client an RSA or EC key, or use another engine"));
        }
        long chain = parse(Pem.of(key.chain()), SSL::parseX509Chain);
        long secret = 0;
        try {
            if (key.exportable()) {
                secret = parse(Pem.of(key.privateKey()), bio -> SSL.parsePrivateKey(bio, null));
            }
            SSL.setKeyMaterial(ssl, chain, secret);
        } finally {
            SSL.freeX509Chain(chain);
            if (secret != 0) {
                SSL.freePrivateKey(secret);
            }
        }
    }

    private interface Parser {
        long parse(long bio) throws Exception;
    }

    private static long parse(String pem, Parser parser) throws Exception {
        byte[] bytes = pem.getBytes(StandardCharsets.US_ASCII);
        long bio = SSL.newMemBIO();
        try (NativeBuffers room = NativeBuffers.borrow()) {
            for (int done = 0, size; done < bytes.length; done += size) {
                size = Math.min(bytes.length - done, room.in.capacity());
                room.in.put(0, bytes, done, size);
                SSL.bioWrite(bio, room.inAddress, size);
                // The room is used again, and lives as long as the process.
                room.in.put(0, new byte[size]);
            }
            return parser.parse(bio);
        } finally {
            SSL.freeBIO(bio);
        }
    }
}
