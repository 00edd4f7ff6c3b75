package io.github.pqtls.bench.load;

import io.github.pqtls.bench.client.ClientSettings;
import io.github.pqtls.bench.client.Contender;
import io.github.pqtls.bench.server.EndpointSpec;

/** One client with its traffic and an endpoint of its own. The first {@code learning} starts are not measured. */
record Lane(
        Object scenario, Contender who, ClientSettings settings, EndpointSpec server, Traffic traffic, int learning) {
    @Override
    public String toString() {
        return scenario + "; " + who.client();
    }
}
