package io.github.pqtls.bench.run;

import java.util.Locale;

/** How thorough a run is. */
public enum Mode {
    SMOKE,
    QUICK,
    FULL;

    public <T> T pick(T smoke, T quick, T full) {
        return switch (this) {
            case SMOKE -> smoke;
            case QUICK -> quick;
            case FULL -> full;
        };
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
