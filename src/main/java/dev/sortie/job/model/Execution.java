package dev.sortie.job.model;

import static java.util.Objects.requireNonNull;

import dev.sortie.engine.merge.MergeLimit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The tasks of a job that has {@code input} or {@code output}, and how far they have got.
 *
 * @param files what the job reads; none if it was uploaded
 * @param plan null until the plan task is done
 * @param writes none until the result has been cut into ranges
 * @param faults how often a task has failed by a fault of the service, such as a damaged run
 * @param interruptions how often an attempt has ended in a way that may have left drafts behind
 * @param deleted whether the job is to leave the catalog as soon as it has cleaned up
 * @param ended the final totals, which take the place of the lists
 */
public record Execution(
        Stage stage,
        List<InputFile> files,
        @Nullable Plan plan,
        List<SortTask> sorts,
        List<WriteTask> writes,
        int faults,
        int interruptions,
        boolean deleted,
        @Nullable Totals ended) {
    /** Which tasks may begin. The names are stored. */
    public enum Stage {
        QUEUED,
        RUNNING,
        /** Files may have been published. The job can no longer be stopped, and only a refusal by the store fails it. */
        COMMITTING,
        /** The job has failed or is deleted. Its tasks stop, and then its drafts are removed. */
        ABORTING,
        ENDED
    }

    /**
     * What the plan task has found out, and the limits of the replica that ran it.
     *
     * @param foreignDrafts the ids of unfinished uploads that were at the output before this job
     */
    public record Plan(
            List<String> foreignDrafts, MergeLimit mergeLimit, long maxInputSize, List<SharedResult> shared) {
        /** The zero-based part at which the positions of a sort task begin, so that equal keys stay in input order. */
        public int firstPartOf(int task) {
            return task
                    + shared.stream()
                            .filter(result -> result.task() < task)
                            .mapToInt(result -> result.parts() - 1)
                            .sum();
        }
    }

    /** How many tasks of a kind there are so far, and how many of them are done. */
    public record Tasks(int total, int done) {}

    /** What the finished tasks add up to. Bytes are as stored, and so compressed if the files are. */
    public record Totals(
            int inputFiles,
            long bytesToRead,
            long bytesRead,
            Tasks sorts,
            Tasks writes,
            int outputFiles,
            long outputRecords,
            long bytesWritten) {}

    public static Execution queued(List<InputFile> files) {
        return new Execution(Stage.QUEUED, files, null, List.of(), List.of(), 0, 0, false, null);
    }

    public Execution withStage(Stage next) {
        return new Execution(next, files, plan, sorts, writes, faults, interruptions, deleted, ended);
    }

    public Execution planned(List<InputFile> ordered, Plan newPlan) {
        return new Execution(stage, ordered, newPlan, sorts, writes, faults, interruptions, deleted, ended);
    }

    public Execution withSorts(List<SortTask> tasks) {
        return new Execution(stage, files, plan, List.copyOf(tasks), writes, faults, interruptions, deleted, ended);
    }

    public Execution withWrites(List<WriteTask> tasks) {
        return new Execution(stage, files, plan, sorts, List.copyOf(tasks), faults, interruptions, deleted, ended);
    }

    public Execution withFault() {
        return new Execution(stage, files, plan, sorts, writes, faults + 1, interruptions, deleted, ended);
    }

    public Execution withInterruption() {
        return new Execution(stage, files, plan, sorts, writes, faults, interruptions + 1, deleted, ended);
    }

    public Execution asDeleted() {
        return new Execution(stage, files, plan, sorts, writes, faults, interruptions, true, ended);
    }

    public Execution end() {
        return new Execution(
                Stage.ENDED, List.of(), plan, List.of(), List.of(), faults, interruptions, deleted, totals());
    }

    public boolean isSorted() {
        return plan != null
                && sorts.stream()
                        .allMatch(task -> task.result() != null && task.result().problem() == null);
    }

    public boolean isWritten() {
        return !writes.isEmpty() && writes.stream().allMatch(WriteTask::isDone);
    }

    public List<WrittenFile> writtenFiles() {
        return writes.stream().flatMap(task -> task.files().stream()).toList();
    }

    public Totals totals() {
        if (ended != null) {
            return ended;
        }
        List<SortTask> sorted = sorts.stream()
                .filter(task -> task.result() != null && task.result().problem() == null)
                .toList();
        List<WrittenFile> written = writtenFiles();
        return new Totals(
                files.size(),
                files.stream().mapToLong(input -> input.file().size()).sum(),
                sorted.stream()
                        .mapToLong(task -> requireNonNull(task.result()).end() - task.from())
                        .sum(),
                new Tasks(sorts.size(), sorted.size()),
                new Tasks(writes.size(), (int)
                        writes.stream().filter(WriteTask::isDone).count()),
                (int) written.stream()
                        .map(file -> file.staged().draft())
                        .distinct()
                        .count(),
                written.stream().mapToLong(WrittenFile::records).sum(),
                written.stream().mapToLong(file -> file.staged().size()).sum());
    }
}
