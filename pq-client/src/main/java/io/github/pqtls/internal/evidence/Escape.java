package io.github.pqtls.internal.evidence;

import org.jspecify.annotations.Nullable;

/**
 * A way round our clients: one kind of HTTP client taking one service's calls to one endpoint.
 *
 * @param required whether the preference for that host requires post-quantum TLS
 */
public record Escape(String service, String endpoint, String client, boolean async, boolean required) {
    /** The SDK's name for a client that gives none, and ours for one that cannot be found. */
    public static final String UNKNOWN = "UNKNOWN";

    static final Escape OTHERS = new Escape(Names.OTHERS, Names.OTHERS, Names.OTHERS, false, true);

    public Escape {
        service = Names.cut(service);
        endpoint = Names.cut(endpoint);
        client = Names.cut(client);
    }

    public static String remedy(String client, boolean async) {
        if (client.equals("s3crt")) {
            return "S3TransferManager.create() and S3AsyncClient.crtBuilder() use the CRT's own S3 client. Use "
                    + "S3AsyncClient.builder().multipartEnabled(true), which can take a pq-tls client like any other, and pass "
                    + "the result to S3TransferManager.builder().s3Client(...).";
        }
        String kind = async ? "Async" : "";
        return "If the SDK chose this HTTP client, set the system property software.amazon.awssdk.http."
                + (async ? "async." : "")
                + "service.impl=io.github.pqtls.PqSdk" + kind
                + "HttpService, or in Spring Boot add pq-spring-boot-starter. "
                + "If code or a library names it, also remove that call of httpClient or httpClientBuilder; or pass Pq"
                + kind
                + "HttpClient.builder() there, which reads no pqtls.* setting."
                + (client.equals(UNKNOWN)
                        ? " If it is a wrapper that hands every call to a pq-tls client, have it return that client's clientName()."
                        : "");
    }

    // Written out for the reason given in Endpoint.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Escape that
                && service.equals(that.service)
                && endpoint.equals(that.endpoint)
                && client.equals(that.client)
                && async == that.async
                && required == that.required;
    }

    @Override
    public int hashCode() {
        return 31 * (31 * service.hashCode() + endpoint.hashCode()) + client.hashCode();
    }
}
