package io.github.pqtls.bench.jmh;

import java.util.Arrays;
import java.util.List;
import org.bouncycastle.crypto.AsymmetricCipherKeyPair;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** The three steps of a key exchange. A TLS client does the first and the last. */
@State(Scope.Thread)
@SuppressWarnings("NullAway.Init")
public class KemBenchmark {
    @Param("ML-KEM-768")
    public String algorithm;

    private Kem kem;
    private AsymmetricCipherKeyPair pair;
    private Kem.Sealed sealed;

    @Setup
    public void prepare() {
        kem = Kem.named(algorithm);
        pair = kem.keys().generateKeyPair();
        sealed = kem.encapsulate().apply(pair.getPublic());
        if (!Arrays.equals(sealed.secret(), decapsulate())) {
            throw new IllegalStateException("The two sides of " + algorithm + " disagree.");
        }
    }

    @Benchmark
    public Object generate() {
        return kem.keys().generateKeyPair();
    }

    @Benchmark
    public Object encapsulate() {
        return kem.encapsulate().apply(pair.getPublic());
    }

    @Benchmark
    public byte[] decapsulate() {
        return kem.decapsulate().apply(pair.getPrivate(), sealed.ciphertext());
    }

    /** The bytes of the public key and of the ciphertext. */
    static List<Integer> sizes(String algorithm) {
        KemBenchmark state = new KemBenchmark();
        state.algorithm = algorithm;
        state.prepare();
        return List.of(state.kem.encode().apply(state.pair.getPublic()).length, state.sealed.ciphertext().length);
    }
}
