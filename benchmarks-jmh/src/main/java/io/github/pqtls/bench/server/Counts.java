package io.github.pqtls.bench.server;

import java.util.Map;
import java.util.TreeMap;

/**
 * A server's counts. {@code used} are the connections that carried a request; {@code resumed} and
 * {@code helloRetries} are among those.
 */
public record Counts(
        Map<String, Long> requestsByGroup,
        long accepted,
        long used,
        long resumed,
        long helloRetries,
        long bytesIn,
        long bytesOut) {

    public long requests() {
        return requestsByGroup.values().stream().mapToLong(Long::longValue).sum();
    }

    public Counts since(Counts earlier) {
        Map<String, Long> requests = new TreeMap<>(requestsByGroup);
        earlier.requestsByGroup.forEach((group, count) -> requests.merge(group, -count, Long::sum));
        requests.values().removeIf(count -> count == 0);
        return new Counts(
                requests,
                accepted - earlier.accepted,
                used - earlier.used,
                resumed - earlier.resumed,
                helloRetries - earlier.helloRetries,
                bytesIn - earlier.bytesIn,
                bytesOut - earlier.bytesOut);
    }
}
