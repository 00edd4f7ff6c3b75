package io.github.pqtls.internal.guard;

import io.github.pqtls.PqPolicyException;
import io.github.pqtls.internal.address.Endpoint;
import io.github.pqtls.internal.evidence.Escape;
import io.github.pqtls.internal.evidence.GuardPresence;
import io.github.pqtls.internal.evidence.ProcessSetup;
import io.github.pqtls.internal.policy.Escapes;
import io.github.pqtls.internal.policy.RefusalException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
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
 * gets it.
 *
 * <p>Of global interceptors with the same simple name, the SDK keeps one. Hence the prefix.
 */
public final class PqTlsGuard implements ExecutionInterceptor {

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
            Escapes.covered(service, endpoint);
            return;
        }
        attributes.putAttributeIfAbsent(COUNTING, this);
        if (equals(attributes.getAttribute(COUNTING))) {
            try {
                Escapes.judge(service, endpoint, httpClient, async);
            } catch (RefusalException refusal) {
                throw new PqPolicyException(refusal.getMessage());
            }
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
}
