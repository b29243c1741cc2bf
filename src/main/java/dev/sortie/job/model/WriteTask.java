package dev.sortie.job.model;

import java.util.List;

/** A range of a job's result, with the {@code files} that it has been written to; none until the task is done. */
public record WriteTask(OutputRange range, List<WrittenFile> files) {
    public boolean isDone() {
        return !files.isEmpty();
    }
}
