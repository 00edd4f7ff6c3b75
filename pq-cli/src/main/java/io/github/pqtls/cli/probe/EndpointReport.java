package io.github.pqtls.cli.probe;

import io.github.pqtls.internal.facade.Target;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One endpoint's result. With a proxy, the addresses are the proxy's. */
record EndpointReport(Target endpoint, @Nullable Target proxy, Finding finding, List<Evidence> addresses) {}
