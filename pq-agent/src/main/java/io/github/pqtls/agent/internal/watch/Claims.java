package io.github.pqtls.agent.internal.watch;

import java.nio.ByteBuffer;
import java.util.LinkedHashSet;
import java.util.Set;

/** The random numbers of the ClientHellos that our own libraries are about to send. They count those connections themselves. */
public final class Claims {
    /** A hello that is never sent leaves its claim behind. Losing one counts a connection twice, and hides nothing. */
    private static final int MOST = 4096;

    private final Set<ByteBuffer> randoms = new LinkedHashSet<>();

    public synchronized void add(byte[] random) {
        randoms.add(ByteBuffer.wrap(random));
        if (randoms.size() > MOST) {
            randoms.remove(randoms.iterator().next());
        }
    }

    synchronized boolean take(ByteBuffer random) {
        return randoms.remove(random);
    }
}
