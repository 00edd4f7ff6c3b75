package io.github.pqtls.internal.tls;

import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;
import shaded.pqtls.io.netty.internal.tcnative.Buffer;

/**
 * Room outside the heap for one TLS record on its way into BoringSSL, and one on its way out. An engine borrows it for
 * one call, so an idle connection holds none, and native code never gets the address of a caller's buffer.
 */
final class NativeBuffers implements AutoCloseable {
    private static final AtomicReferenceArray<@Nullable NativeBuffers> FREE = new AtomicReferenceArray<>(64);

    final ByteBuffer in = ByteBuffer.allocateDirect(Session.LARGEST_RECORD);
    final ByteBuffer out = ByteBuffer.allocateDirect(Session.LARGEST_RECORD);
    final long inAddress = Buffer.address(in);
    final long outAddress = Buffer.address(out);

    private NativeBuffers() {}

    static NativeBuffers borrow() {
        for (int i = 0; i < FREE.length(); i++) {
            int slot = slot(i);
            NativeBuffers found = FREE.get(slot) == null ? null : FREE.getAndSet(slot, null);
            if (found != null) {
                found.in.clear();
                found.out.clear();
                return found;
            }
        }
        return new NativeBuffers();
    }

    @Override
    public void close() {
        for (int i = 0; i < FREE.length(); i++) {
            if (FREE.compareAndSet(slot(i), null, this)) {
                return;
            }
        }
    }

    /** Each thread starts at a slot of its own, so that busy threads do not contend for one. */
    private static int slot(int attempt) {
        return (Thread.currentThread().hashCode() + attempt) & (FREE.length() - 1);
    }
}
