package io.github.pqtls.bench.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.gson.Gson;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The far side of a {@link ServerProcess}. It takes one JSON command a line and answers each with one line. It ends the
 * process when its input ends, which is also when its parent dies.
 */
public final class ServerLoop {
    enum Verb {
        OPEN,
        COUNTS,
        CLOSE
    }

    record Command(Verb verb, int id, @Nullable EndpointSpec spec) {}

    record Opened(String uri, String caFile, String keyId) {}

    record Answer(
            @Nullable Opened opened,
            @Nullable Counts counts,
            @Nullable String error) {}

    private ServerLoop() {}

    public static void serve(Server server) throws IOException {
        Gson gson = new Gson();
        Map<Integer, Endpoint> endpoints = new HashMap<>();
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String line = in.readLine(); line != null; line = in.readLine()) {
            Answer answer;
            try {
                answer = obey(gson.fromJson(line, Command.class), server, endpoints);
            } catch (RuntimeException e) {
                answer = new Answer(null, null, e.toString());
            }
            System.out.println(gson.toJson(answer));
        }
        endpoints.values().forEach(Endpoint::close);
        System.exit(0);
    }

    private static Answer obey(Command command, Server server, Map<Integer, Endpoint> endpoints) {
        return switch (command.verb()) {
            case OPEN -> {
                Endpoint endpoint = server.open(requireNonNull(command.spec()));
                endpoints.put(command.id(), endpoint);
                Address address = endpoint.address();
                String caFile = requireNonNull(address.caFile()).toString();
                yield new Answer(new Opened(address.uri().toString(), caFile, address.keyId()), null, null);
            }
            case COUNTS ->
                new Answer(null, requireNonNull(endpoints.get(command.id())).counts(), null);
            case CLOSE -> {
                requireNonNull(endpoints.remove(command.id())).close();
                yield new Answer(null, null, null);
            }
        };
    }
}
