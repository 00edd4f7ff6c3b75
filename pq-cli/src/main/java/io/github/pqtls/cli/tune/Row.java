package io.github.pqtls.cli.tune;

import java.util.List;

/** One row of a trace, and the line it starts on. */
record Row(int line, List<String> cells) {
    String cell(int column) {
        return column >= 0 && column < cells.size() ? cells.get(column) : "";
    }
}
