package io.github.pqtls.bench.network;

import static java.util.Objects.requireNonNull;

import io.github.pqtls.CipherPreference;
import io.github.pqtls.NamedGroup;
import io.github.pqtls.PqHttpClient;
import io.github.pqtls.ProxyConfiguration;
import io.github.pqtls.TlsEngine;
import io.github.pqtls.bench.server.Address;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import software.amazon.awssdk.http.HttpExecuteRequest;
import software.amazon.awssdk.http.HttpExecuteResponse;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;

/** One response over a new connection. A time is infinite if the deadline came first. */
public record Download(double handshakeMillis, double firstByteMillis, double lastByteMillis) {

    /** With a client of its own, since a pool would hand a waiting request whichever connection came first. */
    public static Download fetch(Address address, NamedGroup group, int bytes, Duration deadline) {
        AtomicReference<Double> handshake = new AtomicReference<>(Double.POSITIVE_INFINITY);
        Duration never = deadline.multipliedBy(2);
        try (PqHttpClient client = client(address, group)
                .connectionTimeout(never)
                .tlsNegotiationTimeout(never)
                .connectionAcquisitionTimeout(never)
                .readTimeout(never)
                .writeTimeout(never)
                .handshakeListener(done -> handshake.set(done.duration().toNanos() / 1e6))
                .build()) {
            long start = System.nanoTime();
            CompletableFuture.delayedExecutor(deadline.toNanos(), TimeUnit.NANOSECONDS, Runnable::run)
                    .execute(client::close);
            double firstByte = Double.POSITIVE_INFINITY;
            double lastByte;
            try {
                firstByte = (get(client, address, bytes) - start) / 1e6;
                lastByte = (System.nanoTime() - start) / 1e6;
            } catch (IOException | RuntimeException e) {
                if (System.nanoTime() - start < deadline.toNanos()) {
                    throw new IllegalStateException(
                            "A download from " + address.uri() + " failed before its deadline: " + e, e);
                }
                lastByte = Double.POSITIVE_INFINITY;
            }
            return new Download(requireNonNull(handshake.get()), firstByte, lastByte);
        }
    }

    public static PqHttpClient.Builder client(Address address, NamedGroup group) {
        return PqHttpClient.builder()
                .engine(TlsEngine.BORINGSSL)
                .cipherPreference(CipherPreference.builder().groups(group).build())
                .proxyConfiguration(ProxyConfiguration.builder()
                        .useSystemPropertyValues(false)
                        .useEnvironmentVariableValues(false)
                        .build())
                .trustedCertificates(address.caFile());
    }

    /** Returns the {@link System#nanoTime} at which the response began. */
    public static long get(PqHttpClient client, Address address, int bytes) throws IOException {
        SdkHttpRequest request = SdkHttpRequest.builder()
                .method(SdkHttpMethod.GET)
                .uri(address.uri())
                .encodedPath("/" + bytes)
                .putHeader("Host", address.uri().getAuthority())
                .build();
        HttpExecuteResponse response = client.prepareRequest(
                        HttpExecuteRequest.builder().request(request).build())
                .call();
        long began = System.nanoTime();
        try (InputStream body = response.responseBody().orElseThrow()) {
            long length = body.transferTo(OutputStream.nullOutputStream());
            if (length != bytes) {
                throw new IOException("Got " + length + " bytes of " + bytes);
            }
        }
        return began;
    }
}
