package dev.sortie.job.catalog;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import dev.sortie.job.model.Execution;
import dev.sortie.job.model.InputFile;
import dev.sortie.job.model.OutputRange;
import dev.sortie.job.model.SortTask;
import dev.sortie.job.model.SortedData;
import dev.sortie.job.model.StoredRun;
import dev.sortie.job.model.WrittenFile;
import dev.sortie.record.format.Layout;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What a task reports when it is done. The names are part of the stored format. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, include = JsonTypeInfo.As.WRAPPER_OBJECT)
public sealed interface TaskResult {
    /**
     * The plan.
     *
     * @param files the job's files in the order in which they are read; null if that is the order they have
     * @param bounds where the first sort task starts, and where each ends; none for a job that was uploaded
     */
    @JsonTypeName("planned")
    record Planned(Layout layout, @Nullable List<InputFile> files, List<Long> bounds, Execution.Plan plan)
            implements TaskResult {}

    /** A sorted range with its {@code runs} or, if it was the job's only one, with the files that it has {@code written}. */
    @JsonTypeName("sorted")
    record Sorted(SortTask.Output output, List<StoredRun> runs, List<WrittenFile> written) implements TaskResult {}

    /** New runs in place of those that were merged into them. */
    @JsonTypeName("merged")
    record Merged(List<UUID> merged, SortedData added) implements TaskResult {}

    /** The range of each write task. */
    @JsonTypeName("partitioned")
    record Partitioned(List<OutputRange> ranges) implements TaskResult {}

    /** The drafts of a write task. */
    @JsonTypeName("written")
    record Written(List<WrittenFile> files) implements TaskResult {}

    /** The output is published, or there is none. The ttl counts from {@code time}. */
    @JsonTypeName("committed")
    record Committed(Instant time) implements TaskResult {}

    /** The job has left nothing in the store, as far as the store allowed. */
    @JsonTypeName("cleaned-up")
    record CleanedUp() implements TaskResult {}
}
