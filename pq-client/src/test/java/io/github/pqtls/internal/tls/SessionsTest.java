package io.github.pqtls.internal.tls;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.pqtls.internal.address.Endpoint;
import io.github.pqtls.testkit.TestCa;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SessionsTest {
    private static final Target KMS = target(443);
    private static final List<X509Certificate> ONE = List.of(TestCa.create().certificate());
    private static final List<X509Certificate> OTHER = List.of(TestCa.create().certificate());

    private final AtomicLong now = new AtomicLong();
    private final AtomicInteger trust = new AtomicInteger();
    private final Sessions sessions = new Sessions(now::get, trust::get);
    private final Sessions.Line line = sessions.lineTo(KMS);

    private static Target target(int port) {
        return Target.of(new Endpoint(true, "kms.test", port));
    }

    private boolean resumes() {
        return sessions.lineTo(KMS).key == line.key;
    }

    @Test
    void aManagerThatKeepsItsOldAliasIsAskedAgainAfterAMinute() {
        now.set(TimeUnit.HOURS.toNanos(1));
        assertThat(resumes()).isTrue();
        line.showed(ONE, () -> ONE);

        now.addAndGet(TimeUnit.SECONDS.toNanos(60) - 1);
        line.showed(ONE, () -> ONE);
        assertThat(resumes()).isTrue();
        now.incrementAndGet();
        assertThat(resumes()).isFalse();
    }

    @Test
    void twoIdentitiesThatRacedShareNoTickets() {
        line.showed(OTHER, () -> OTHER);
        line.showed(ONE, () -> OTHER);

        assertThat(resumes()).isFalse();
    }

    @Test
    void newCasEndEverySession() {
        trust.incrementAndGet();

        assertThat(resumes()).isFalse();
    }

    @Test
    void theApplicationsTimeoutHolds() {
        sessions.setSessionTimeout(5);
        now.set(TimeUnit.SECONDS.toNanos(5));
        assertThat(resumes()).isTrue();
        now.incrementAndGet();
        assertThat(resumes()).isFalse();
    }

    @Test
    void aServerThatWasForgottenDoesNotGetItsOldTicketsBack() {
        IntStream.rangeClosed(1, Sessions.MOST_KEPT).forEach(i -> sessions.lineTo(target(1000 + i)));

        assertThat(resumes()).isFalse();
    }
}
