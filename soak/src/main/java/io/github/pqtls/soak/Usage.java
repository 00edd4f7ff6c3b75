package io.github.pqtls.soak;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** What this process holds, native threads and memory included. */
record Usage(long threads, long descriptors, long residentMebibytes) {
    static final Path STATUS = Path.of("/proc/self/status");

    static Usage now() throws IOException {
        List<String> status = Files.readAllLines(STATUS);
        try (Stream<Path> descriptors = Files.list(Path.of("/proc/self/fd"))) {
            return new Usage(field(status, "Threads"), descriptors.count(), field(status, "VmRSS") / 1024);
        }
    }

    /** Medians, since the pool swells and shrinks with each fault. */
    static Usage median(List<Usage> samples) {
        return new Usage(
                median(samples.stream().mapToLong(Usage::threads)),
                median(samples.stream().mapToLong(Usage::descriptors)),
                median(samples.stream().mapToLong(Usage::residentMebibytes)));
    }

    boolean levelWith(Usage earlier) {
        return threads <= earlier.threads + 8
                && descriptors <= earlier.descriptors + earlier.descriptors / 4
                && residentMebibytes <= earlier.residentMebibytes + earlier.residentMebibytes / 10;
    }

    @Override
    public String toString() {
        return threads + " threads, " + descriptors + " descriptors, " + residentMebibytes + " MiB";
    }

    private static long median(LongStream values) {
        long[] sorted = values.sorted().toArray();
        return sorted[sorted.length / 2];
    }

    private static long field(List<String> status, String name) {
        String line = status.stream()
                .filter(each -> each.startsWith(name + ":"))
                .findFirst()
                .orElseThrow();
        return Long.parseLong(line.replaceAll("\\D", ""));
    }
}
