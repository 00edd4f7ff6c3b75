package io.github.pqtls.testkit.internal.aws;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** One page of a listing. Its token is the position of the next page, or null after the last. */
record Page<T>(List<T> items, @Nullable String next) {
    /** Returns null if the token is not one of this listing's. */
    static <T> @Nullable Page<T> of(List<T> all, String token, int limit) {
        if (!token.matches("[0-9]{1,9}")) {
            return null;
        }
        int from = Math.min(Integer.parseInt(token), all.size());
        int to = Math.min(from + limit, all.size());
        return new Page<>(all.subList(from, to), to < all.size() ? Integer.toString(to) : null);
    }
}
