package io.github.pqtls.samples.boot;

import java.util.Base64;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.kms.KmsClient;

/** Encrypts what it is sent, under the KMS key that a secret names. Nothing here mentions pq-tls. */
@SpringBootApplication(proxyBeanMethods = false)
public class Service {
    public static void main(String[] arguments) {
        SpringApplication.run(Service.class, arguments);
    }

    @Bean
    KmsClient kms() {
        return KmsClient.create();
    }

    @RestController
    static class Encryption {
        private final KmsClient kms;
        private final String keyId;

        Encryption(KmsClient kms, @Value("${key-id}") String keyId) {
            this.kms = kms;
            this.keyId = keyId;
        }

        @PostMapping("/encrypt")
        String encrypt(@RequestBody byte[] plaintext) {
            SdkBytes ciphertext = kms.encrypt(
                            request -> request.keyId(keyId).plaintext(SdkBytes.fromByteArray(plaintext)))
                    .ciphertextBlob();
            return Base64.getEncoder().encodeToString(ciphertext.asByteArray());
        }
    }
}
