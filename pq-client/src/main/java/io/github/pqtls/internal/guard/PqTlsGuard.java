package io.github.pqtls.internal.guard;

import io.github.pqtls.PqPolicyException;
import io.github.pqtls.internal.address.Endpoint;
import io.github.pqtls.internal.config.ProcessOptions;
import io.github.pqtls.internal.evidence.Escape;
import io.github.pqtls.internal.evidence.GuardPresence;
import io.github.pqtls.internal.evidence.ProcessRecord;
import io.github.pqtls.internal.evidence.ProcessSetup;
import io.github.pqtls.internal.text.Warnings;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import software.amazon.awssdk.core.ClientType;
import software.amazon.awssdk.core.SdkClient;
import software.amazon.awssdk.core.interceptor.Context;
import software.amazon.awssdk.core.interceptor.ExecutionAttribute;
import software.amazon.awssdk.core.interceptor.ExecutionAttributes;
import software.amazon.awssdk.core.interceptor.ExecutionInterceptor;
import software.amazon.awssdk.core.interceptor.SdkExecutionAttribute;
import software.amazon.awssdk.core.interceptor.SdkInternalExecutionAttribute;
import software.amazon.awssdk.http.SdkHttpRequest;

/**
 * The SDK makes one of these for every client that it builds, and shows it each request just before the HTTP client
 * gets it. Requests that go round our clients are always counted. Only a setting makes it warn or refuse.
 *
 * <p>Of global interceptors with the same simple name, the SDK keeps one. Hence the prefix.
 */
public final class PqTlsGuard implements ExecutionInterceptor {
    private static final Logger LOG = LoggerFactory.getLogger(PqTlsGuard.class);
    private static final Set<String> WARNED = ConcurrentHashMap.newKeySet();

    /**
     * A client whose configuration was copied from another has two guards, of which the first counts. The SDK wants the
     * name to be unique, even among copies of this library.
     */
    private static final ExecutionAttribute<PqTlsGuard> COUNTING =
            new ExecutionAttribute<>("PqTlsGuard" + System.identityHashCode(PqTlsGuard.class));

    private record Known(@Nullable SdkClient sdk, String httpClient) {}

    private volatile @Nullable Known last;

    public PqTlsGuard() {
        GuardPresence.confirm();
        ProcessSetup.refresh();
    }

    @Override
    public void beforeTransmission(Context.BeforeTransmission context, ExecutionAttributes attributes) {
        SdkHttpRequest request = context.httpRequest();
        Endpoint endpoint = Endpoint.of(request.protocol(), request.host(), request.port());
        String service =
                Objects.requireNonNullElse(attributes.getAttribute(SdkExecutionAttribute.SERVICE_NAME), Escape.UNKNOWN);
        boolean async = attributes.getAttribute(SdkExecutionAttribute.CLIENT_TYPE) == ClientType.ASYNC;
        String httpClient = httpClient(attributes.getAttribute(SdkInternalExecutionAttribute.SDK_CLIENT), async);
        if (ClientName.isOurs(httpClient)) {
            ProcessRecord.SHARED.service(endpoint, service);
            return;
        }
        attributes.putAttributeIfAbsent(COUNTING, this);
        if (equals(attributes.getAttribute(COUNTING))) {
            ProcessOptions options = ProcessSetup.options();
            boolean required = options.preferences().forEndpoint(endpoint).requiresPostQuantum();
            judge(new Escape(service, endpoint.toString(), httpClient, async, required), options.guard());
        }
    }

    @SuppressWarnings("ReferenceEquality")
    private String httpClient(@Nullable SdkClient sdk, boolean async) {
        Known known = last;
        if (known == null || known.sdk != sdk) {
            known = new Known(sdk, SdkClients.httpClientName(sdk, async));
            last = known;
        }
        return known.httpClient;
    }

    private static void judge(Escape escape, ProcessOptions.Guard mode) {
        boolean stopped = escape.required() && mode == ProcessOptions.Guard.REFUSE;
        ProcessRecord.SHARED.uncovered(escape, stopped);
        if (!escape.required() || mode == ProcessOptions.Guard.OFF) {
            return;
        }
        if (WARNED.size() < ProcessRecord.MOST_ENTRIES && WARNED.add(escape.service() + " " + escape.client())) {
            Warnings.log(
                    LOG,
                    describe(escape, stopped)
                            + " This is logged once for each service and HTTP client; the evidence counts all.");
        }
        if (stopped) {
            throw new PqPolicyException(describe(escape, true));
        }
    }

    private static String describe(Escape escape, boolean stopped) {
        return (stopped ? "The guard refused a call to " : "Post-quantum TLS is not enforced for a call to ")
                + escape.service() + " at " + escape.endpoint() + ": it " + (stopped ? "was about to leave" : "leaves")
                + " through the HTTP client " + escape.client() + ", which is not one of pq-tls's. "
                + (stopped ? "No request was sent. " : "") + Escape.remedy(escape.client(), escape.async())
                + " If classical TLS will do for this host, give it `prefer` in pqtls.hostPreferences.";
    }
}
