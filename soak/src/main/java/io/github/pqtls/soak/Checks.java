package io.github.pqtls.soak;

/** Prints each finding with its verdict, and remembers whether all passed. */
final class Checks {
    private boolean passed = true;

    void check(boolean ok, String finding) {
        System.out.println((ok ? "  ok    " : "  FAIL  ") + finding);
        passed &= ok;
    }

    boolean passed() {
        return passed;
    }
}
