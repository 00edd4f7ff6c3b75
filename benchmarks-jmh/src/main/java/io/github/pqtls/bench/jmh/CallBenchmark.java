package io.github.pqtls.bench.jmh;

import static java.util.Objects.requireNonNull;

import io.github.pqtls.bench.client.Session;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/**
 * One operation of a {@link Trial}. {@link CallRunner} runs it without forking: a fork for each trial would spend
 * most of a run warming up the same SDK code again.
 */
@State(Scope.Benchmark)
public class CallBenchmark {
    static final Map<String, Session> SESSIONS = Collections.synchronizedMap(new HashMap<>());

    @Param("none")
    public String trial = "";

    @SuppressWarnings("NullAway.Init")
    private Session session;

    @Setup
    public void find() {
        session = requireNonNull(SESSIONS.get(trial), "Start this benchmark through pqtls bench.");
    }

    @Benchmark
    public void call() {
        session.operate();
    }
}
