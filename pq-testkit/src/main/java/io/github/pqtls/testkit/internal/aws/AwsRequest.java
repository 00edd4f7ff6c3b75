package io.github.pqtls.testkit.internal.aws;

/** The parts of a request that the services look at. An absent header is empty. */
@SuppressWarnings("ArrayRecordComponent")
public record AwsRequest(String target, String authorization, byte[] body) {}
