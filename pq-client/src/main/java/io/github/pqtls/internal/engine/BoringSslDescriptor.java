package io.github.pqtls.internal.engine;

import io.github.pqtls.NamedGroup;
import io.github.pqtls.TlsEngine;
import io.github.pqtls.internal.tls.BoringSsl;
import io.github.pqtls.internal.tls.BoringSslLibrary;
import io.github.pqtls.internal.tls.ClientIdentity;
import io.github.pqtls.internal.tls.TlsProvider;
import java.io.IOException;
import java.util.EnumSet;
import java.util.Set;

/** BoringSSL, from pq-netty and pq-boringssl. */
final class BoringSslDescriptor extends Engine {
    BoringSslDescriptor() {
        super(
                TlsEngine.BORINGSSL,
                EnumSet.of(NamedGroup.SECP256R1_MLKEM768, NamedGroup.SECP384R1_MLKEM1024),
                Set.of(
                        Trait.SSL_ENGINE,
                        Trait.LIMITS_OFFER,
                        Trait.RESUMES,
                        Trait.OPAQUE_KEYS,
                        Trait.HALF_CLOSE,
                        Trait.SMALL_HELLO,
                        Trait.SEEDS_PER_THREAD),
                "io.github.pqtls:pq-boringssl for this platform, and a writable, executable folder in java.io.tmpdir or io.netty.native.workdir");
    }

    @Override
    boolean signsWith(ClientIdentity.Key key) {
        return key.isCommonOrExportableEd25519();
    }

    @Override
    void load() {
        BoringSslLibrary.load();
    }

    @Override
    TlsProvider open(TlsProvider.Setup setup) throws IOException {
        return new BoringSsl(setup);
    }
}
