package io.github.pqtls.bench.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.gson.Gson;
import io.github.pqtls.bench.server.ServerLoop.Answer;
import io.github.pqtls.bench.server.ServerLoop.Command;
import io.github.pqtls.bench.server.ServerLoop.Opened;
import io.github.pqtls.bench.server.ServerLoop.Verb;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** A server, by default the testkit, in a process of its own, so that its CPU time and garbage are not the client's. */
public final class ServerProcess implements Server, AutoCloseable {
    private final Gson gson = new Gson();
    private final AtomicInteger ids = new AtomicInteger();
    private final Process process;
    private final PrintWriter commands;
    private final BufferedReader answers;

    public ServerProcess() {
        this(List.of());
    }

    public ServerProcess(List<String> commandPrefix) {
        this(commandPrefix, ServerMain.class);
    }

    /** The main class hands its server to {@link ServerLoop#serve}. */
    public ServerProcess(List<String> commandPrefix, Class<?> main) {
        try {
            process = Jvm.command(commandPrefix, List.of("-Xms512m", "-XX:+DisplayVMOutputToStderr"), main)
                    .start();
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot start the server's process: " + e.getMessage(), e);
        }
        commands = new PrintWriter(process.outputWriter(UTF_8), true);
        answers = process.inputReader(UTF_8);
    }

    @Override
    public Endpoint open(EndpointSpec spec) {
        int id = ids.incrementAndGet();
        Opened opened = requireNonNull(ask(new Command(Verb.OPEN, id, spec)).opened());
        Address address = new Address(URI.create(opened.uri()), Path.of(opened.caFile()), opened.keyId());
        return new Endpoint() {
            @Override
            public Address address() {
                return address;
            }

            @Override
            public Counts counts() {
                return requireNonNull(ask(new Command(Verb.COUNTS, id, null)).counts());
            }

            @Override
            public void close() {
                ask(new Command(Verb.CLOSE, id, null));
            }
        };
    }

    private synchronized Answer ask(Command command) {
        commands.println(gson.toJson(command));
        String line;
        try {
            line = answers.readLine();
        } catch (IOException e) {
            throw new UncheckedIOException("Lost the server's process: " + e.getMessage(), e);
        }
        if (line == null) {
            throw new IllegalStateException("The server's process has ended. Its error, if any, is above.");
        }
        Answer answer = gson.fromJson(line, Answer.class);
        if (answer.error() != null) {
            throw new IllegalStateException("The server failed: " + answer.error());
        }
        return answer;
    }

    /** Only ends its input, as the death of this process would. Returns its exit code. */
    int hangUp() {
        commands.close();
        return process.onExit().orTimeout(30, TimeUnit.SECONDS).join().exitValue();
    }

    @Override
    public void close() {
        try {
            hangUp();
        } finally {
            process.destroyForcibly();
        }
    }
}
