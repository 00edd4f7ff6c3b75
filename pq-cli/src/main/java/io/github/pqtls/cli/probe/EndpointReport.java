package io.github.pqtls.cli.probe;

import io.github.pqtls.internal.Endpoint;
import io.github.pqtls.internal.config.Proxy;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One endpoint's result. With a proxy, the addresses are the proxy's. */
record EndpointReport(Endpoint endpoint, @Nullable Proxy proxy, Finding finding, List<Evidence> addresses) {}
