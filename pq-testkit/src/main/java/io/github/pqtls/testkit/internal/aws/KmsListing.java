package io.github.pqtls.testkit.internal.aws;

import java.util.List;
import java.util.function.Function;

/** KMS's form of a paged listing. */
final class KmsListing {
    private KmsListing() {}

    static <T> Output page(Input in, int limit, String member, List<T> all, Function<T, Output> entry) {
        Page<T> page = Page.of(all, in.string("Marker", 1, 1024, "0"), limit);
        if (page == null) {
            throw new AwsException("InvalidMarkerException", "The marker is not one that List" + member + " returned");
        }
        return new Output()
                .with(member, page.items().stream().map(entry).toList())
                .with("Truncated", page.next() != null)
                .with("NextMarker", page.next());
    }
}
