package io.github.pqtls.bench.server;

/** Makes the endpoints that trials run against. The suites know no more of a server than this. */
public interface Server {
    Endpoint open(EndpointSpec spec);
}
