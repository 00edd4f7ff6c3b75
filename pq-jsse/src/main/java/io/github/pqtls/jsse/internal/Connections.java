package io.github.pqtls.jsse.internal;

import io.github.pqtls.internal.policy.Policy;

/** What all connections of one context share. */
public record Connections(Policy policy, Libraries libraries) {}
