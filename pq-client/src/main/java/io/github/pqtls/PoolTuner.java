package io.github.pqtls;

/**
 * Adjusts a client's pools while it runs. Get one from {@code PqTuning.auto()} in the {@code pq-tuning} artifact. What
 * a tuner sees and sets is internal, so {@code build()} rejects other implementations.
 */
public interface PoolTuner {}
