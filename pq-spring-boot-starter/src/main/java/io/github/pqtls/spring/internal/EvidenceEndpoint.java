package io.github.pqtls.spring.internal;

import io.github.pqtls.internal.evidence.EvidenceFormat;
import io.github.pqtls.internal.evidence.ProcessRecord;
import java.util.Map;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;

/** {@code /actuator/pqtls}. */
@Endpoint(id = "pqtls")
public final class EvidenceEndpoint {
    @ReadOperation
    public Map<String, Object> read() {
        return Map.of(
                "evidence", EvidenceFormat.of(ProcessRecord.SHARED.snapshot()),
                "tuner", SpringSettings.TUNER.explain().lines().toList());
    }
}
