package dev.sortie.cluster.exchange;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import dev.sortie.cluster.peer.Endpoint;
import dev.sortie.engine.merge.MergeLimit;
import dev.sortie.engine.run.Run;
import dev.sortie.job.model.Claim;
import dev.sortie.job.model.Job;
import dev.sortie.job.task.RunChange;
import dev.sortie.record.format.Layout;
import dev.sortie.runtime.error.Problem;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Work that a worker fetches from its coordinator. The runs that it writes belong to {@link #claim}. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, include = JsonTypeInfo.As.WRAPPER_OBJECT)
sealed interface Task {
    /** Returns the caller's task in the given group, followed by the task's blocks. */
    Endpoint<UUID, Task> FETCH = new Endpoint<>("/v1/task", UUID.class, Task.class);

    /** Returns the owner of the job for which a group works. */
    Endpoint<UUID, String> OWNER = new Endpoint<>("/v1/task-owner", UUID.class, String.class);

    Endpoint<Report, Boolean> REPORT = new Endpoint<>("/v1/task-report", Report.class, Boolean.class);

    Job job();

    Claim claim();

    /** The coordinator's span, if the work is traced. */
    @Nullable
    String traceParent();

    /** Sorts the blocks that follow, which belong to the part with this number. */
    @JsonTypeName("Sort")
    record Sort(
            Job job,
            Layout layout,
            int part,
            Claim claim,
            @Nullable String traceParent) implements Task {}

    /** Merges runs that the replica holds until they are within {@code limit}. */
    @JsonTypeName("Compact")
    record Compact(
            Job job,
            List<Run> runs,
            MergeLimit limit,
            Claim claim,
            @Nullable String traceParent) implements Task {}

    /** How a task ended: with a result, or else with a problem. */
    record Report(
            UUID group,
            @Nullable RunChange result,
            @Nullable Problem problem) {}
}
