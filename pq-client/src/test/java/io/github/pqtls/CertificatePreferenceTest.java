package io.github.pqtls;

import static io.github.pqtls.CertificateAlgorithm.ML_DSA_44;
import static io.github.pqtls.CertificateAlgorithm.ML_DSA_65;
import static io.github.pqtls.CertificateAlgorithm.ML_DSA_87;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.pqtls.internal.config.Values;
import io.github.pqtls.internal.gate.Gate;
import io.github.pqtls.internal.gate.HandshakeException;
import io.github.pqtls.internal.gate.Reason;
import java.util.List;
import org.junit.jupiter.api.Test;

class CertificatePreferenceTest {
    /** From draft-becker-cnsa2-tls-profile. A change here changes what users' clients accept. */
    @Test
    void cnsa2IsPinned() {
        CipherPreference cnsa2 = CipherPreference.cnsa2();

        assertThat(cnsa2.minimumTlsVersion()).isEqualTo(TlsVersion.TLS_1_3);
        assertThat(cnsa2.groups()).containsExactly(NamedGroup.MLKEM1024);
        assertThat(cnsa2.cipherSuites()).containsExactly("TLS_AES_256_GCM_SHA384");
        assertThat(cnsa2.certificates()).containsExactly(ML_DSA_87);
        assertThat(Values.preference("CNSA 2.0"))
                .isEqualTo(Values.preference("cnsa2"))
                .isEqualTo(cnsa2)
                .isNotEqualTo(Values.preference("MLKEM1024+ML-DSA-87"));
    }

    @Test
    void thePresetsAcceptEveryKindAndPropertiesCanRequireSome() {
        assertThat(CipherPreference.requirePostQuantum().certificates()).containsExactly(CertificateAlgorithm.values());
        assertThat(Values.preference("require+ML-DSA").certificates()).containsExactly(ML_DSA_44, ML_DSA_65, ML_DSA_87);
        assertThat(Values.preference("require, mldsa87").groups())
                .isEqualTo(CipherPreference.requirePostQuantum().groups());
        assertThat(Values.preference("require, mldsa87").certificates()).containsExactly(ML_DSA_87);
    }

    @Test
    void whatCannotBeHonouredFailsWithTheRemedy() {
        assertThatThrownBy(() -> Values.preference("require+ML-DSA-66")).hasMessageContaining("require+ML-DSA-87");
        assertThatThrownBy(() -> Values.preference("x25519+ML-DSA"))
                .hasMessageContaining("Name post-quantum groups only");
        assertThatThrownBy(CipherPreference.builder().groups(NamedGroup.X25519).cipherSuites("AES")::build)
                .hasMessageContaining("TLS_AES_256_GCM_SHA384");
        for (TlsEngine engine : List.of(TlsEngine.CRT, TlsEngine.BORINGSSL)) {
            assertThatThrownBy(
                            PqHttpClient.builder().engine(engine).cipherPreference(Values.preference("require+ML-DSA"))
                                    ::build)
                    .hasMessageContainingAll("cannot check ML-DSA", "[BOUNCY_CASTLE]");
        }
    }

    /** A resumed session calls no trust manager. */
    @Test
    void aHandshakeThatWentRoundTheTrustManagerIsRefused() {
        assertThatThrownBy(
                        () -> new Gate(CipherPreference.cnsa2()).authenticated("ML-DSA-87", Authentication.CLASSICAL))
                .isInstanceOfSatisfying(
                        HandshakeException.class,
                        e -> assertThat(e.reason().kind()).isEqualTo(Reason.Kind.OTHER_CERTIFICATE));
    }
}
