package io.github.pqtls.internal.net;

import io.netty.channel.Channel;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;

/** Channel operations whose futures nobody needs. */
public final class Channels {
    private Channels() {}

    public static void close(Channel channel) {
        if (channel.isOpen()) {
            var unused = channel.close();
        }
    }

    /** Runs a task on the channel's loop, never inside this call. A loop that has stopped has closed its channels. */
    public static boolean later(Channel channel, Runnable task) {
        try {
            channel.eventLoop().execute(task);
            return true;
        } catch (RejectedExecutionException stopped) {
            return false;
        }
    }

    /** Runs a task on the channel's loop after a delay, and returns its canceller. */
    public static Runnable after(Channel channel, long nanos, Runnable task) {
        var scheduled = channel.eventLoop().schedule(task, nanos, TimeUnit.NANOSECONDS);
        return () -> scheduled.cancel(false);
    }
}
