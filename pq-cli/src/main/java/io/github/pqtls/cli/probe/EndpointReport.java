package io.github.pqtls.cli.probe;

import io.github.pqtls.internal.address.Endpoint;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One endpoint's result. With a proxy, the addresses are the proxy's. */
record EndpointReport(Endpoint endpoint, @Nullable Endpoint proxy, Finding finding, List<Evidence> addresses) {}
