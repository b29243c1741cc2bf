package dev.sortie.job.model;

import dev.sortie.runtime.error.Problem;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The bytes {@code [from, to)} of the sequence of a job's files, with the {@code result} of sorting them, if any. */
public record SortTask(long from, long to, @Nullable Output result) {
    /**
     * What came of a sort task. It counts only once the task before it is known to end where this one starts.
     *
     * @param replica the id of the replica that wrote the runs; {@link #SHARED} if another job did
     * @param data the totals, without the runs, which the job's contents list
     * @param end where the last whole record ends
     * @param lines the number of lines that the task has read of its last file
     * @param problem what is wrong with the input, if the task has met an error in it
     * @param lineIsRelative whether the problem's line counts from {@code from}, rather than from the start of its file
     */
    public record Output(
            String replica,
            List<UUID> runs,
            SortedData data,
            long end,
            long lines,
            @Nullable Problem problem,
            boolean lineIsRelative) {
        public static final String SHARED = "";

        public Output withRuns(List<UUID> newRuns) {
            return new Output(replica, newRuns, data, end, lines, problem, lineIsRelative);
        }
    }

    public SortTask withResult(@Nullable Output newResult) {
        return new SortTask(from, to, newResult);
    }

    public boolean isDoneBy(String replica) {
        return result != null && result.replica().equals(replica);
    }
}
