package io.github.pqtls.internal.evidence;

import java.util.ArrayList;
import java.util.List;

/** A few distinct names, in the order in which they came. Any more are shown as one. Not thread-safe. */
public final class Names {
    /** Stands for all that a bound left no room for. */
    public static final String OTHERS = "(others)";

    /** Room for the longest host name, with its scheme and port. */
    private static final int LONGEST = 270;

    private final int most;
    private final List<String> names = new ArrayList<>(1);

    public Names(int most) {
        this.most = most;
    }

    public static String cut(String name) {
        return name.length() <= LONGEST ? name : name.substring(0, LONGEST - 3) + "...";
    }

    /** Returns whether the list has grown. */
    public boolean add(String name) {
        String kept = cut(name);
        return names.size() <= most && !names.contains(kept) && names.add(names.size() < most ? kept : OTHERS);
    }

    public List<String> list() {
        return List.copyOf(names);
    }
}
