package io.github.pqtls.interop;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolutionException;
import org.junit.jupiter.api.extension.ParameterResolver;

/** moto, an imitation of AWS's services. It is slow to start, so all tests share one. */
final class Moto implements AutoCloseable {
    private final Peer peer;
    private final int port;

    private Moto() throws IOException {
        Path folder = Files.createDirectories(Path.of("target/moto")).toAbsolutePath();
        peer = new Peer(
                folder,
                Peer.PYTHON,
                Path.of("src/test/resources/serve_moto.py").toAbsolutePath().toString());
        port = peer.awaitPort("Listening on port (\\d+)\\.");
    }

    /** An nginx in front, which also has classical groups, so that a hybrid in its log was the client's doing. */
    Nginx behindNginx(Path folder) throws IOException {
        return new Nginx(folder, """
                client_max_body_size 8m;
                location / {
                    proxy_pass http://127.0.0.1:%d;
                    proxy_set_header Host $http_host;
                }
                """.formatted(port));
    }

    String output() {
        return peer.output();
    }

    @Override
    public void close() {
        peer.close();
        assertThat(output().lines()).noneMatch(line -> line.contains("Blocked network access"));
    }

    /** Passes the shared instance to a test's constructor or methods. JUnit closes it after the last test. */
    static final class Shared implements ParameterResolver {
        @Override
        public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
            return parameter.getParameter().getType() == Moto.class;
        }

        @Override
        public Moto resolveParameter(ParameterContext parameter, ExtensionContext context) {
            return context.getRoot()
                    .getStore(ExtensionContext.Namespace.GLOBAL)
                    .getOrComputeIfAbsent(Moto.class, key -> start(), Moto.class);
        }

        private static Moto start() {
            try {
                return new Moto();
            } catch (IOException e) {
                throw new ParameterResolutionException("moto did not start", e);
            }
        }
    }
}
