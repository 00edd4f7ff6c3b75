package io.github.pqtls.testkit.internal.aws;

import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;

/** What the services share: one account in one region, and the form of request IDs. */
final class Aws {
    static final String ACCOUNT = "111122223333";
    static final String REGION = "us-east-1";

    private Aws() {}

    static String arn(String service, String resource) {
        return "arn:aws:" + service + ":" + REGION + ":" + ACCOUNT + ":" + resource;
    }

    static String requestId() {
        ThreadLocalRandom random = ThreadLocalRandom.current();
        return new UUID(random.nextLong(), random.nextLong()).toString();
    }
}
