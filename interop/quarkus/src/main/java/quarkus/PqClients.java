package quarkus;

import io.github.pqtls.PqHttpClient;
import io.github.pqtls.tuning.PqTuning;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.inject.Produces;
import software.amazon.awssdk.services.kms.KmsClient;

class PqClients {
    @Produces
    @ApplicationScoped
    KmsClient kms() {
        return KmsClient.builder()
                .httpClientBuilder(PqHttpClient.builder().tuner(PqTuning.auto()))
                .build();
    }
}
