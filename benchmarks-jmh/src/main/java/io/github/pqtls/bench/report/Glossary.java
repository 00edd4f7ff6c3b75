package io.github.pqtls.bench.report;

import java.util.List;

/** The terms that several sections use, each marked with {@code **}. A section explains the ones that are its own. */
final class Glossary {
    static final String TITLE = "Terms used below";
    static final List<String> SENTENCES = List.of(
            "A **handshake** is the exchange that opens a TLS connection. A **full** one checks the server's"
                    + " certificate, and a **resumed** one saves that work with a ticket from an earlier connection. A"
                    + " **pooled** call needs no handshake, because it reuses an open connection.",
            "A **group** is the way in which a handshake agrees on keys. The **classical** groups x25519 and secp256r1"
                    + " are ECDHE alone. A **hybrid** group, such as X25519MLKEM768, is ECDHE + ML-KEM.",
            "An **engine** is the TLS library under pq-tls: the CRT, BoringSSL, the JDK's or BouncyCastle. So \"pq-tls CRT\" is"
                    + " default pq-tls, and in \"pq-tls automatic\" the library chose its engine itself: BoringSSL with the tuner, and otherwise the CRT.",
            "A **stock** client is one of the SDK's own HTTP clients: Apache 5, Netty or the CRT client. **Sync** calls"
                    + " go through a client such as KmsClient, and **async** calls through one such as KmsAsyncClient.",
            "On **loopback**, the server runs on the same machine, and no network is involved. Elsewhere the **round"
                    + " trip** (RTT) is the time that a packet takes to reach the server and come back.",
            "The median, or **p50**, is the time within which half of the calls ended. Likewise, 90% ended within p90"
                    + " and 99% within p99. A microsecond (**µs**) is a thousandth of a millisecond (ms).",
            "A machine's speed drifts, so the clients often take turns. In one **round**, each client has one turn. A ratio compares two clients within each round, so it can differ a little from the ratio of their averages.",
            "Each **error bar** and each range is a 95% confidence interval, and a **±** is that interval's longer side."
                    + " It covers the noise within a run, but not the differences between runs or machines. Counts and"
                    + " sizes have no interval.");

    private Glossary() {}
}
