package dev.sortie.job.catalog;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import dev.sortie.engine.merge.MergeLimit;
import dev.sortie.job.model.Attempt;
import dev.sortie.job.model.Job;
import dev.sortie.job.model.JobName;
import dev.sortie.job.model.Manifest;
import dev.sortie.job.model.SortedData;
import dev.sortie.record.format.Layout;
import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.Problem;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A change to the catalog. Each is checked against the state when it is applied. The names are part of the stored format. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, include = JsonTypeInfo.As.WRAPPER_OBJECT)
public sealed interface Command {
    /** A change to one job. */
    sealed interface OnJob extends Command {}

    /** Makes a job, in place of any failed one of that name. A job without parts begins with the attempt at its upload. */
    @JsonTypeName("create")
    record Create(Job job, @Nullable Attempt attempt) implements OnJob {}

    /** Begins the upload of a part, or a compaction, unless another attempt is running for it. */
    @JsonTypeName("begin")
    record Begin(JobName name, UUID job, int part, Attempt attempt) implements OnJob {}

    /** Publishes the layout while part 1 is still being read. */
    @JsonTypeName("settle")
    record Settle(UUID attempt, Layout layout) implements OnJob {}

    /** Adds a part's runs, whose copies are all synced. The limits are those of the replica that received it. */
    @JsonTypeName("accept")
    record Accept(UUID attempt, @Nullable Layout layout, SortedData contents, MergeLimit mergeLimit, long maxInputSize)
            implements OnJob {}

    /** Ends the state {@code sorting}, with new runs in place of those that were merged into them. */
    @JsonTypeName("compact")
    record Compact(UUID attempt, List<UUID> merged, SortedData added) implements OnJob {}

    /** Ends an attempt without a result. A job without parts fails with its upload. */
    @JsonTypeName("abandon")
    record Abandon(UUID attempt, Problem cause) implements OnJob {
        /** For an attempt that no process is making any more. */
        public static Abandon lost(Attempt attempt) {
            String detail = "The replica that was working on the job was lost. Try again.";
            return new Abandon(
                    attempt.id(), ErrorCode.REPLICA_LOST.because(detail).problem());
        }
    }

    /** Removes a job, and with it its attempts. */
    @JsonTypeName("delete")
    record Delete(UUID job) implements OnJob {}

    /** Adds {@code to} as a holder of a run, replacing {@code from}; if that is null, only if one is lacking. */
    @JsonTypeName("move-copy")
    record MoveCopy(UUID run, @Nullable String from, String to) implements OnJob {}

    /**
     * Registers a process, and ends the session and the attempts of its replica's previous one.
     *
     * @param replicasVersion as it was read just before, so that a late {@code Join} cannot oust a newer process
     */
    @JsonTypeName("join")
    record Join(Registration replica, long replicasVersion) implements Command {}

    /** Removes the replica that has this session. Its copies stay listed until they are moved. */
    @JsonTypeName("forget")
    record Forget(UUID session) implements Command {}

    /** Adds jobs of format 1, before the catalog opens. */
    @JsonTypeName("import")
    record Import(List<Manifest> jobs) implements Command {}

    /** Opens the catalog to callers, once the jobs of these replicas have been imported. */
    @JsonTypeName("open")
    record Open(List<String> imported) implements Command {}

    /** Changes nothing. A new leader commits one to learn what is committed. */
    @JsonTypeName("no-op")
    record NoOp() implements Command {}
}
