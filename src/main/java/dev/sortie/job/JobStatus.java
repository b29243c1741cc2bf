package dev.sortie.job;

import dev.sortie.job.model.JobState;
import dev.sortie.job.model.Manifest;
import dev.sortie.job.model.Progress;
import java.util.Map;

/** A job's committed manifest, with the progress of its running attempts, and the name of each process's replica. */
public record JobStatus(Manifest manifest, Progress progress, Map<String, String> replicaNames) {
    static JobStatus of(Manifest manifest) {
        return new JobStatus(manifest, Progress.NONE, Map.of());
    }

    /** The state to show. A job that sorts and writes in a single task tells only by its bytes that it is writing. */
    public JobState state() {
        return manifest.state() == JobState.SORTING && progress.bytesWritten() > 0
                ? JobState.WRITING
                : manifest.state();
    }
}
