package io.github.pqtls.testkit.internal.aws;

import java.util.Map;

/** A service's answer. */
public record AwsResponse(int status, Map<String, String> headers, String body) {}
