package io.github.pqtls.interop;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.pqtls.testkit.TestEndpoint;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The service of interop/service, and a server for each of its six clients. All the servers have the hybrid. */
final class WholeService implements AutoCloseable {
    private static final Path JAR = Path.of("service/target/service.jar").toAbsolutePath();

    final TestEndpoint sdk2;
    final Nginx sdk1;
    final Nginx restClient;
    final Nginx webClient;
    final Database postgres;
    final Database redis;

    private final Path folder;
    private final Deque<Runnable> stops = new ArrayDeque<>();

    WholeService(Path folder) throws IOException {
        this.folder = folder;
        try {
            sdk2 = TestEndpoint.builder().ca(Pki.CA).start();
            stops.push(sdk2::close);
            sdk1 = nginx();
            restClient = nginx();
            webClient = nginx();
            postgres = Database.postgres(folder, ServerTls.HYBRID);
            stops.push(postgres::close);
            redis = Database.redis(folder, ServerTls.HYBRID);
            stops.push(redis::close);
        } catch (Throwable e) {
            close();
            throw e;
        }
    }

    private Nginx nginx() throws IOException {
        Nginx nginx = new Nginx(folder, ServerTls.HYBRID.nginxDirectives() + Nginx.ANSWER);
        stops.push(nginx::close);
        return nginx;
    }

    /** Runs the service to its end, and returns what it printed. */
    String run(String... jvmOptions) throws Exception {
        return run(JAR, jvmOptions);
    }

    /** The same service as it was before anyone had heard of pq-tls. */
    String runWithoutOurJars(String... jvmOptions) throws Exception {
        return run(withoutOurJars(), jvmOptions);
    }

    /** It makes its calls, and then serves HTTPS until it is stopped. */
    Jvm serve(boolean withOurJars, String... jvmOptions) throws Exception {
        Pki pki = Pki.in(folder);
        List<String> options = new ArrayList<>(List.of(jvmOptions));
        options.addAll(List.of(
                "-Dspring.main.web-application-type=servlet",
                "-Dserver.address=127.0.0.1",
                "-Dserver.port=0",
                "-Dserver.http2.enabled=true",
                "-Dserver.ssl.certificate=file:" + pki.certificate(),
                "-Dserver.ssl.certificate-private-key=file:" + pki.key()));
        return start(withOurJars ? JAR : withoutOurJars(), options);
    }

    private Path withoutOurJars() throws IOException {
        Path bare = Files.copy(JAR, folder.resolve("bare.jar"), StandardCopyOption.REPLACE_EXISTING);
        try (FileSystem zip = FileSystems.newFileSystem(bare);
                Stream<Path> jars = Files.list(zip.getPath("BOOT-INF/lib"))) {
            List<Path> ours = jars.filter(jar -> jar.getFileName().toString().matches("pq-.*|aws-crt.*"))
                    .toList();
            assertThat(ours).isNotEmpty();
            for (Path jar : ours) {
                Files.delete(jar);
            }
        }
        return bare;
    }

    private String run(Path jar, String... jvmOptions) throws Exception {
        return start(jar, List.of(jvmOptions)).finish(0);
    }

    private Jvm start(Path jar, List<String> jvmOptions) throws Exception {
        List<String> arguments = new ArrayList<>(jvmOptions);
        arguments.addAll(List.of(
                "-jar",
                jar.toString(),
                "--service.sdk1=" + sdk1.uri(),
                "--service.rest-client=" + restClient.uri(),
                "--service.web-client=" + webClient.uri(),
                "--spring.data.redis.port=" + redis.port(),
                "--spring.datasource.url=jdbc:postgresql://localhost:" + postgres.port()
                        + "/postgres?sslmode=verify-full&sslrootcert=" + sdk2.caFile()));
        return new Jvm(folder, sdk2, arguments);
    }

    /** For each client, the groups over which its server got data. It stops the web servers. */
    Map<String, List<String>> groupsSeenByServers() {
        return Map.of(
                "SDK 2", List.copyOf(sdk2.counts().requestsByGroup().keySet()),
                "SDK 1", groups(sdk1),
                "PostgreSQL", postgres.groupsThatCarriedData(),
                "Redis", redis.groupsThatCarriedData(),
                "RestClient", groups(restClient),
                "WebClient", groups(webClient));
    }

    private static List<String> groups(Nginx nginx) {
        return nginx.stopAfter(0).stream().map(Nginx.Request::group).distinct().toList();
    }

    @Override
    public void close() {
        stops.forEach(Runnable::run);
    }
}
