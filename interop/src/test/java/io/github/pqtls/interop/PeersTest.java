package io.github.pqtls.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PeersTest {
    @TempDir
    Path folder;

    @Test
    void bothServersRunOnAnOpenSslWithMlKem() throws IOException {
        assertOpenSsl35(Peer.run(folder, Peer.NGINX, "-V"));
        assertOpenSsl35(Peer.run(folder, Peer.OPENSSL, "version"));
    }

    /** Both name the version that they were built with, and then the one that they loaded if it differs. */
    private static void assertOpenSsl35(String banner) {
        MatchResult loaded = Pattern.compile("OpenSSL (\\d+)\\.(\\d+)")
                .matcher(banner)
                .results()
                .reduce((first, last) -> last)
                .orElseThrow(() -> new AssertionError(banner));
        assertThat(Integer.parseInt(loaded.group(1)) * 100 + Integer.parseInt(loaded.group(2)))
                .as(banner)
                .isGreaterThanOrEqualTo(305);
    }

    @Test
    void aMissingPeerIsAFailureThatNamesTheScript() {
        assertThatThrownBy(() -> Peer.locate(Map.of("INTEROP_PEERS", folder.toString()), Peer.NGINX))
                .isInstanceOf(AssertionError.class)
                .hasMessageContainingAll(folder.toString(), ".ci/install-peers");
    }
}
