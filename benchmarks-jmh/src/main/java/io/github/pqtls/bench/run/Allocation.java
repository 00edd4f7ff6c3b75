package io.github.pqtls.bench.run;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Collectors;

/** Counts the heap memory that this process's threads allocate from now on. A thread that ends takes its count along. */
public final class Allocation {
    private final Map<Long, Long> start = byThread();

    public long bytes() {
        return byThread().entrySet().stream()
                .mapToLong(thread -> Math.max(0, thread.getValue() - start.getOrDefault(thread.getKey(), 0L)))
                .sum();
    }

    private static Map<Long, Long> byThread() {
        ThreadMXBean threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
        return Arrays.stream(threads.getAllThreadIds())
                .boxed()
                .collect(Collectors.toMap(id -> id, threads::getThreadAllocatedBytes));
    }
}
