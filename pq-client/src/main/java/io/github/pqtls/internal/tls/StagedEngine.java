package io.github.pqtls.internal.tls;

import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicReferenceArray;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLEngineResult;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/**
 * Copies small records through direct buffers that it keeps. Given heap buffers, Netty's engine would take two from its
 * allocator for every wrap and unwrap, which costs a small call more than the copies do.
 */
final class StagedEngine extends ForwardingEngine {
    private static final int SIZE = 4096;

    /** Pairs of buffers, shared by all engines. One is taken out while it is in use. */
    private static final AtomicReferenceArray<@Nullable Stage> STAGES = new AtomicReferenceArray<>(32);

    private record Stage(ByteBuffer in, ByteBuffer out) {}

    private interface Operation {
        SSLEngineResult apply(ByteBuffer source, ByteBuffer target) throws SSLException;
    }

    static {
        for (int i = 0; i < STAGES.length(); i++) {
            STAGES.set(i, new Stage(ByteBuffer.allocateDirect(SIZE), ByteBuffer.allocateDirect(SIZE)));
        }
    }

    StagedEngine(SSLEngine engine) {
        super(engine);
    }

    @Override
    public SSLEngineResult wrap(ByteBuffer[] sources, int offset, int length, ByteBuffer target) throws SSLException {
        return length == 1
                ? staged(sources[offset], target, delegate::wrap)
                : delegate.wrap(sources, offset, length, target);
    }

    @Override
    public SSLEngineResult unwrap(ByteBuffer source, ByteBuffer[] targets, int offset, int length) throws SSLException {
        return length == 1
                ? staged(source, targets[offset], delegate::unwrap)
                : delegate.unwrap(source, targets, offset, length);
    }

    private static SSLEngineResult staged(ByteBuffer source, ByteBuffer target, Operation operation)
            throws SSLException {
        int slot = Thread.currentThread().hashCode() & (STAGES.length() - 1);
        Stage stage = source.remaining() <= SIZE && target.remaining() <= SIZE ? STAGES.getAndSet(slot, null) : null;
        if (stage == null) {
            return operation.apply(source, target);
        }
        try {
            stage.in
                    .clear()
                    .put(0, source, source.position(), source.remaining())
                    .limit(source.remaining());
            SSLEngineResult result = operation.apply(stage.in, stage.out.clear().limit(target.remaining()));
            source.position(source.position() + stage.in.position());
            target.put(stage.out.flip());
            return result;
        } finally {
            STAGES.set(slot, stage);
        }
    }
}
