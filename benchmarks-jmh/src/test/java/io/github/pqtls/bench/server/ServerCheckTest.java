package io.github.pqtls.bench.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.pqtls.NamedGroup;
import io.github.pqtls.bench.client.Api;
import io.github.pqtls.bench.client.CallBudget;
import io.github.pqtls.bench.client.Caller;
import io.github.pqtls.bench.client.Client;
import io.github.pqtls.bench.client.ClientSettings;
import io.github.pqtls.bench.client.Contender;
import io.github.pqtls.bench.client.Session;
import io.github.pqtls.bench.client.Trial;
import io.github.pqtls.bench.client.Trial.Kind;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class ServerCheckTest {
    private static final Contender HYBRID = Contender.hybrid(Client.PQ_BORINGSSL, Api.SYNC);
    private static ServerProcess server;

    @BeforeAll
    static void start() {
        server = new ServerProcess();
    }

    @AfterAll
    static void theServerEndsWithItsInput() {
        try (ServerProcess ending = server) {
            assertThat(ending.hangUp()).isZero();
        }
    }

    @Test
    void honestTrialsPass() {
        for (Kind kind : Kind.values()) {
            assertThat(perform(new Trial(HYBRID, kind), spec -> {}).requestsByGroup())
                    .isEqualTo(Map.of("X25519MLKEM768", 2L));
        }
    }

    @Test
    void aStockClientThatFallsBackToAClassicalGroupFails() {
        Trial trial = new Trial(Contender.hybrid(Client.STOCK_CRT, Api.SYNC), Kind.POOLED);
        assertThatThrownBy(() -> perform(trial, spec -> spec.onlyGroup = "secp256r1"))
                .hasMessageContainingAll("claims only X25519MLKEM768", "secp256r1=2");
    }

    @Test
    void aResumedTrialFailsWithoutTickets() {
        assertThatThrownBy(() -> perform(new Trial(HYBRID, Kind.RESUMED), spec -> spec.tickets = false))
                .hasMessageContaining("claims resumed handshakes");
    }

    @Test
    void aPooledTrialFailsIfItReconnects() {
        assertThatThrownBy(() -> perform(new Trial(HYBRID, Kind.POOLED), spec -> spec.maxRequests = 1))
                .hasMessageContaining("claims 0 new connections");
    }

    @Test
    void aHelloRetryRequestMustBeDeclared() {
        Contender classical = Contender.classical(Client.PQ_CRT, Api.SYNC);
        Counts seen =
                perform(new Trial(new Contender(Client.PQ_CRT, NamedGroup.X25519, Api.SYNC), Kind.FULL), spec -> {});
        assertThat(seen.helloRetries()).isEqualTo(2);
        assertThatThrownBy(() -> new Claim(classical.toString(), seen).helloRetries(false))
                .hasMessageContaining("claims no HelloRetryRequest");
    }

    @Test
    void aBudgetStopsCallsBeforeTheyAreSent() {
        ClientSettings settings = new ClientSettings();
        settings.budget = new CallBudget(2);
        settings.retries = true;
        try (Endpoint endpoint = server.open(new EndpointSpec());
                Caller caller = new Caller(HYBRID, endpoint.address(), settings)) {
            caller.call(false);
            caller.call(false);
            assertThatThrownBy(() -> caller.call(false)).hasMessageContaining("limit of 2 calls");
            assertThat(endpoint.counts().requests()).isEqualTo(2);
        }
    }

    private static Counts perform(Trial trial, Consumer<EndpointSpec> change) {
        Server changed = spec -> {
            change.accept(spec);
            return server.open(spec);
        };
        try (Session session = new Session(changed, trial)) {
            session.operate();
            session.operate();
            return session.verify();
        }
    }
}
