package io.github.pqtls.internal.facade;

import io.github.pqtls.internal.evidence.Escape;
import io.github.pqtls.internal.evidence.EvidenceFile;
import io.github.pqtls.internal.evidence.EvidenceFormat;
import io.github.pqtls.internal.evidence.GuardPresence;
import io.github.pqtls.internal.evidence.Names;
import io.github.pqtls.internal.evidence.ProcessRecord;
import java.nio.file.Path;
import java.util.List;

/** What a reader of evidence files must share with their writer. Parsing is the reader's, as the client has no JSON parser. */
public final class EvidenceFiles {
    public static final String KIND = EvidenceFormat.KIND;
    public static final int NEWEST_FORMAT = EvidenceFormat.NUMBER;

    /** How many endpoints one process names. It counts the rest under {@link #OTHERS}. */
    public static final int NAMED_ENDPOINTS = ProcessRecord.MOST_ENTRIES;

    public static final String OTHERS = Names.OTHERS;

    /** The resource through which the SDK loads the guard. */
    public static final String GUARD_RESOURCE = GuardPresence.FILE;

    private EvidenceFiles() {}

    /** Whether the file is still being written, or its writer was killed. */
    public static boolean isUnfinished(Path file) {
        return file.toString().endsWith(EvidenceFile.UNFINISHED);
    }

    /** Whether the file lacks calls that were not post-quantum. */
    public static boolean isOutdated(Path file) {
        return file.toString().endsWith(EvidenceFile.OUTDATED);
    }

    /** Shortens a name to the longest that the client writes. */
    public static String cut(String name) {
        return Names.cut(name);
    }

    /** How to bring the calls of this other HTTP client under pq-tls. */
    public static String remedyForUncovered(String client, boolean async) {
        return Escape.remedy(client, async);
    }

    /** A few distinct names, in the order in which they came. Any more are shown as {@link #OTHERS}. */
    public static final class FewNames {
        private final Names names;

        public FewNames(int most) {
            this.names = new Names(most);
        }

        public void add(String name) {
            names.add(name);
        }

        public List<String> list() {
            return names.list();
        }
    }
}
