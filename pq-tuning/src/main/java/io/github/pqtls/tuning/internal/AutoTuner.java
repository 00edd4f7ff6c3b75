package io.github.pqtls.tuning.internal;

import io.github.pqtls.internal.address.Endpoint;
import io.github.pqtls.internal.pool.PoolPolicy;
import io.github.pqtls.internal.pool.Tuning;
import java.net.URI;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import software.amazon.awssdk.core.interceptor.Context;

/** Hands each pool a tuner of its own, and keeps them for explanations until their pools close. */
public class AutoTuner implements Tuning {
    private final TunerLimits limits;
    private final Set<EndpointTuner> tuners = ConcurrentHashMap.newKeySet();

    /** For the ServiceLoader, through which {@code pqtls.tuner=auto} finds this class. */
    public AutoTuner() {
        this(TunerLimits.DEFAULT);
        ClientJar.requireSameVersion();
    }

    public AutoTuner(TunerLimits limits) {
        this.limits = limits;
    }

    @Override
    public PoolPolicy policyFor(Context context) {
        EndpointTuner tuner = new EndpointTuner(context, limits, tuners::remove);
        tuners.add(tuner);
        return tuner;
    }

    public String explain() {
        return explain(name -> true, "No open client has called an endpoint with this tuner yet.\n");
    }

    public String explain(URI endpoint) {
        String name = Endpoint.of(endpoint).toString();
        return explain(name::equals, "No open client has called " + name + " with this tuner yet.\n");
    }

    private String explain(Predicate<String> wanted, String otherwise) {
        String text = tuners.stream()
                .filter(tuner -> wanted.test(tuner.context.endpoint()))
                .map(EndpointTuner::explain)
                .sorted()
                .collect(Collectors.joining("\n"));
        return text.isEmpty() ? otherwise : text;
    }
}
