package io.github.pqtls.bench.jmh;

import java.util.List;
import org.bouncycastle.crypto.AsymmetricCipherKeyPair;
import org.bouncycastle.crypto.params.ParametersWithRandom;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** Signing and verifying a message as long as TLS 1.3's CertificateVerify content. */
@State(Scope.Thread)
@SuppressWarnings("NullAway.Init")
public class SignatureBenchmark {
    @Param("ML-DSA-65")
    public String algorithm;

    private final byte[] message = new byte[130];
    private Scheme scheme;
    private AsymmetricCipherKeyPair pair;
    private byte[] signature;

    @Setup
    public void prepare() {
        scheme = Scheme.named(algorithm);
        pair = scheme.keys().generateKeyPair();
        signature = sign();
        if (!verify()) {
            throw new IllegalStateException(algorithm + " rejects its own signature.");
        }
    }

    /** Randomised, or ML-DSA would repeat one lucky or unlucky run of its rejection loop. */
    @Benchmark
    public byte[] sign() {
        scheme.signer().init(true, new ParametersWithRandom(pair.getPrivate(), Scheme.RANDOM));
        return scheme.signer().generateSignature(message);
    }

    @Benchmark
    public boolean verify() {
        scheme.signer().init(false, pair.getPublic());
        return scheme.signer().verifySignature(message, signature);
    }

    /** The bytes of the public key and of a signature. */
    static List<Integer> sizes(String algorithm) {
        SignatureBenchmark state = new SignatureBenchmark();
        state.algorithm = algorithm;
        state.prepare();
        return List.of(state.scheme.encode().apply(state.pair.getPublic()).length, state.signature.length);
    }
}
