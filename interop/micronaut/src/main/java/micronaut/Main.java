package micronaut;

import io.micronaut.context.ApplicationContext;
import io.micronaut.http.client.HttpClient;
import software.amazon.awssdk.services.secretsmanager.SecretsManagerAsyncClient;
import software.amazon.awssdk.services.secretsmanager.SecretsManagerClient;

/** Makes a call with each of two SDK clients that Micronaut has built, and fetches any URL with its own client. */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        // It would otherwise look for a cloud.
        try (ApplicationContext beans =
                ApplicationContext.builder().deduceEnvironment(false).start()) {
            for (String url : arguments) {
                System.out.println(beans.getBean(HttpClient.class).toBlocking().retrieve(url));
            }
            beans.getBean(SecretsManagerClient.class)
                    .createSecret(r -> r.name("app").secretString("42"));
            System.out.println("The secret is "
                    + beans.getBean(SecretsManagerAsyncClient.class)
                            .getSecretValue(r -> r.secretId("app"))
                            .join()
                            .secretString());
        }
    }
}
