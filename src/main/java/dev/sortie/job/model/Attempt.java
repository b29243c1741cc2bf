package dev.sortie.job.model;

import java.util.UUID;

/**
 * Work on a job that one process has under way: the upload of a part, a compaction, or a task. Only the attempt that
 * the catalog lists can commit, so its id is a fencing token.
 */
public record Attempt(UUID id, String process) {
    /** The part number under which a compaction is listed. */
    public static final int COMPACTION = 0;
}
