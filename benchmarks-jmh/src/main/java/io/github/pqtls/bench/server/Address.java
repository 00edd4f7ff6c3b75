package io.github.pqtls.bench.server;

import java.net.URI;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Where calls go. With no CA file, the JVM's trust store decides. */
public record Address(URI uri, @Nullable Path caFile, String keyId) {}
