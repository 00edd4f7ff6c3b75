package quarkus;

import io.quarkus.runtime.QuarkusApplication;
import io.quarkus.runtime.annotations.QuarkusMain;
import jakarta.ws.rs.GET;
import org.eclipse.microprofile.rest.client.inject.RegisterRestClient;
import org.eclipse.microprofile.rest.client.inject.RestClient;
import software.amazon.awssdk.services.kms.KmsAsyncClient;
import software.amazon.awssdk.services.kms.KmsClient;

/** Makes a call with each of its clients, and prints how it went. */
@QuarkusMain
public final class Main implements QuarkusApplication {
    @RegisterRestClient(configKey = "partner")
    public interface Partner {
        @GET
        String greeting();
    }

    private final KmsClient produced;
    private final KmsAsyncClient ofTheExtension;
    private final Partner partner;

    Main(KmsClient produced, KmsAsyncClient ofTheExtension, @RestClient Partner partner) {
        this.produced = produced;
        this.ofTheExtension = ofTheExtension;
        this.partner = partner;
    }

    @Override
    public int run(String... arguments) {
        call("Our producer", produced::listKeys);
        call("The extension", () -> ofTheExtension.listKeys().join());
        call("The REST client", partner::greeting);
        return 0;
    }

    private static void call(String client, Runnable call) {
        try {
            call.run();
            System.out.println(client + " worked");
        } catch (RuntimeException e) {
            System.out.println(client + " failed: " + e);
        }
    }
}
