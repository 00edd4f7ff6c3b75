package io.github.pqtls.cli.tune;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The calls that a file lists.
 *
 * @param starts offsets from the earliest call, in the file's order
 * @param durations one for each start, or null if the file has none
 * @param notes how the file was read, and what to beware of
 */
record Trace(List<Duration> starts, @Nullable List<Duration> durations, List<String> notes) {}
