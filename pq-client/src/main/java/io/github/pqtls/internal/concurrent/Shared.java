package io.github.pqtls.internal.concurrent;

import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A resource that all open clients share. The first to acquire it creates it, and the last to release it closes it. */
public final class Shared<T> {
    private final Supplier<T> factory;
    private final Consumer<T> closer;
    private @Nullable T value;
    private int holders;

    public Shared(Supplier<T> factory, Consumer<T> closer) {
        this.factory = factory;
        this.closer = closer;
    }

    public synchronized T acquire() {
        if (value == null) {
            value = factory.get();
        }
        holders++;
        return value;
    }

    public synchronized void release() {
        T last = value;
        if (--holders == 0 && last != null) {
            value = null;
            closer.accept(last);
        }
    }
}
