package io.github.pqtls.cli.probe;

import org.jspecify.annotations.Nullable;

/** A verdict, its evidence, and what to do about it. */
record Finding(Verdict verdict, String reason, @Nullable String remedy) {}
