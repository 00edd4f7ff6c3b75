package micronaut;

import io.github.pqtls.PqSdkAsyncHttpService;
import io.github.pqtls.PqSdkHttpService;
import io.micronaut.context.annotation.Bean;
import io.micronaut.context.annotation.Factory;
import io.micronaut.context.annotation.Primary;
import jakarta.inject.Singleton;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.async.SdkAsyncHttpClient;

@Factory
class PqHttpClients {
    @Primary
    @Singleton
    @Bean(preDestroy = "close")
    SdkHttpClient blocking() {
        return new PqSdkHttpService().createHttpClientBuilder().build();
    }

    @Primary
    @Singleton
    @Bean(preDestroy = "close")
    SdkAsyncHttpClient asynchronous() {
        return new PqSdkAsyncHttpService().createAsyncHttpClientFactory().build();
    }
}
