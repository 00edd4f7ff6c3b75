package io.github.pqtls.bench.network;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;

class CommandsTest {
    @Test
    void aMissingToolNamesItsPackage() {
        assertThatThrownBy(() -> Commands.require(Map.of("pqtls-no-such-tool", "its-package"), "The sweep"))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessage("The sweep needs pqtls-no-such-tool on the PATH. On Debian: apt-get install its-package");
    }
}
