package io.github.pqtls.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import software.amazon.awssdk.services.sts.StsClient;
import software.amazon.awssdk.services.sts.auth.StsAssumeRoleCredentialsProvider;

@ExtendWith(TestEndpointExtension.class)
class StsTest {
    private static final String ROLE = "arn:aws:iam::444455556666:role/team/reader";

    @Test
    void assumedCredentialsHaveTheRolesIdentity(TestEndpoint endpoint) {
        try (StsClient sts = Sdk.sync(StsClient.builder(), endpoint).build();
                StsAssumeRoleCredentialsProvider role = StsAssumeRoleCredentialsProvider.builder()
                        .stsClient(sts)
                        .refreshRequest(r -> r.roleArn(ROLE)
                                .roleSessionName("a+b@c")
                                .sourceIdentity("alice")
                                .externalId("id")
                                .tags(tag -> tag.key("a").value("b")))
                        .build();
                StsClient assumed = Sdk.sync(StsClient.builder(), endpoint)
                        .credentialsProvider(role)
                        .build()) {
            assertThat(sts.getCallerIdentity().arn()).isEqualTo("arn:aws:iam::111122223333:user/pq-testkit");
            assertThat(assumed.getCallerIdentity().arn())
                    .isEqualTo("arn:aws:sts::444455556666:assumed-role/reader/a+b@c");
            assertThat(assumed.getCallerIdentity().account()).isEqualTo("444455556666");
            assertThat(assumed.assumeRole(r -> r.roleArn(ROLE).roleSessionName("ab"))
                            .sourceIdentity())
                    .isEqualTo("alice");
            Sdk.assertError(
                    "ValidationError",
                    "cannot change",
                    () -> assumed.assumeRole(
                            r -> r.roleArn(ROLE).roleSessionName("ab").sourceIdentity("bob")));
            assertThat(sts.assumeRole(r -> r.roleArn(ROLE).roleSessionName("ab").durationSeconds(900))
                            .credentials()
                            .expiration())
                    .isBetween(Instant.now().plusSeconds(800), Instant.now().plusSeconds(900));
        }
    }

    @Test
    void errorsHaveTheServicesShape(TestEndpoint endpoint) {
        try (StsClient sts = Sdk.sync(StsClient.builder(), endpoint).build()) {
            Sdk.assertError(
                    "ValidationError",
                    "RoleArn",
                    () -> sts.assumeRole(r -> r.roleArn("reader").roleSessionName("ab")));
            Sdk.assertError(
                    "ValidationError",
                    "RoleSessionName",
                    () -> sts.assumeRole(r -> r.roleArn(ROLE).roleSessionName("<a b>")));
            Sdk.assertError(
                    "ValidationError",
                    "900",
                    () -> sts.assumeRole(
                            r -> r.roleArn(ROLE).roleSessionName("ab").durationSeconds(60)));
            Sdk.assertError("InvalidAction", "AssumeRole, GetCallerIdentity", () -> sts.getSessionToken());
        }
    }
}
