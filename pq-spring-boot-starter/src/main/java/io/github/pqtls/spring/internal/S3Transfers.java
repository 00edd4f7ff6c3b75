package io.github.pqtls.spring.internal;

import io.awspring.cloud.autoconfigure.AwsAsyncClientCustomizer;
import io.awspring.cloud.autoconfigure.core.AwsClientBuilderConfigurer;
import io.awspring.cloud.autoconfigure.core.AwsConnectionDetails;
import io.awspring.cloud.autoconfigure.s3.properties.S3Properties;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.context.annotation.Bean;
import software.amazon.awssdk.services.s3.S3AsyncClient;

/**
 * With no S3AsyncClient bean, Spring Cloud AWS lets its transfer manager choose a client. Since we bring aws-crt, that
 * would be the CRT's own, which goes round us.
 */
@ConditionalOnClass(
        name = {
            "software.amazon.awssdk.transfer.s3.S3TransferManager",
            "io.awspring.cloud.s3.S3OutputStreamProvider",
            "io.awspring.cloud.autoconfigure.s3.S3TransferManagerAutoConfiguration"
        })
@ConditionalOnProperty(name = "spring.cloud.aws.s3.enabled", havingValue = "true", matchIfMissing = true)
@ConditionalOnMissingBean(
        type = {
            "software.amazon.awssdk.services.s3.S3AsyncClient",
            "software.amazon.awssdk.transfer.s3.S3TransferManager"
        })
final class S3Transfers {
    /** Null where the application has left out Spring Cloud AWS's own configuration for S3. */
    @Bean
    @Nullable
    S3AsyncClient pqtlsS3AsyncClient(
            ObjectProvider<AwsClientBuilderConfigurer> configurers,
            ObjectProvider<S3Properties> settings,
            ObjectProvider<AwsConnectionDetails> details,
            ObjectProvider<AwsAsyncClientCustomizer> customizers) {
        AwsClientBuilderConfigurer configurer = configurers.getIfAvailable();
        S3Properties s3 = settings.getIfAvailable();
        if (configurer == null || s3 == null) {
            return null;
        }
        return configurer
                .configureAsyncClient(
                        S3AsyncClient.builder(),
                        s3,
                        details.getIfAvailable(),
                        Stream.empty(),
                        customizers.orderedStream())
                .serviceConfiguration(s3.toS3Configuration())
                .crossRegionAccessEnabled(s3.getCrossRegionEnabled())
                .multipartEnabled(true)
                .build();
    }
}
