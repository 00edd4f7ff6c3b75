package io.github.pqtls.bench.client;

import java.util.Locale;

/** {@code KmsClient} or {@code KmsAsyncClient}. */
public enum Api {
    SYNC,
    ASYNC;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
