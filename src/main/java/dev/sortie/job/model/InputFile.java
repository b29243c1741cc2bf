package dev.sortie.job.model;

import dev.sortie.io.store.FileInfo;
import java.util.UUID;

/**
 * One version of a file that a job reads.
 *
 * @param store {@link #JOB} for another job's result, whose id is then the path, and whose UUID is the version
 * @param mediaType empty if the format is to be inferred from the content
 * @param number its zero-based place among the files, as the request names them
 */
public record InputFile(String store, FileInfo file, String mediaType, int number) {
    /** What {@code input} starts with to name a job. No store can have this name. */
    public static final String JOB = "job:";

    public boolean isJob() {
        return store.equals(JOB);
    }

    public boolean isResultOf(UUID job) {
        return isJob() && file.version().equals(job.toString());
    }

    /** As {@code input} would name it. */
    public String name() {
        return store + (isJob() ? "" : "/") + file.path();
    }
}
