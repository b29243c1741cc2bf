package dev.sortie.job.catalog;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import dev.sortie.engine.merge.MergeLimit;
import dev.sortie.job.model.Attempt;
import dev.sortie.job.model.Execution;
import dev.sortie.job.model.InputFile;
import dev.sortie.job.model.Job;
import dev.sortie.job.model.JobName;
import dev.sortie.job.model.JobState;
import dev.sortie.job.model.Manifest;
import dev.sortie.job.model.SortedData;
import dev.sortie.job.model.TaskId;
import dev.sortie.record.format.Layout;
import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.Problem;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A change to the catalog. Each is checked against the state when it is applied. The names are part of the stored format. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, include = JsonTypeInfo.As.WRAPPER_OBJECT)
public sealed interface Command {
    /** A change to one job. */
    sealed interface OnJob extends Command {}

    /**
     * Makes a job, in place of any failed one of that name.
     *
     * @param attempt the upload, if the job's body comes with the request
     * @param files what a job with {@code input} reads
     */
    @JsonTypeName("create")
    record Create(
            Job job, @Nullable Attempt attempt, @Nullable List<InputFile> files) implements OnJob {
        public Manifest manifest() {
            Manifest manifest = Manifest.of(job).withAttempt(1, attempt);
            return files == null
                    ? manifest
                    : manifest.withState(JobState.QUEUED, null).withExecution(Execution.queued(files));
        }
    }

    /** Begins the upload of a part, or a compaction, unless another attempt is running for it. */
    @JsonTypeName("begin")
    record Begin(JobName name, UUID job, int part, Attempt attempt) implements OnJob {}

    /** Publishes the layout while part 1 is still being read. */
    @JsonTypeName("settle")
    record Settle(UUID attempt, Layout layout) implements OnJob {}

    /** Adds a part's runs, whose copies are all synced. The limits and the time are those of its replica. */
    @JsonTypeName("accept")
    record Accept(
            UUID attempt,
            @Nullable Layout layout,
            SortedData contents,
            MergeLimit mergeLimit,
            long maxInputSize,
            @Nullable String digest,
            @Nullable Instant time)
            implements OnJob {}

    /** Puts new runs in place of those that were merged into them, or {@code sortedAgain}, which ends {@code sorting}. */
    @JsonTypeName("compact")
    record Compact(
            UUID attempt,
            List<UUID> merged,
            SortedData added,
            @Nullable Instant time,
            @Nullable Boolean sortedAgain) implements OnJob {}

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

    /** Like {@link Delete}, but only if the job's time is still up at {@code time}. Its ttl may have changed meanwhile. */
    @JsonTypeName("expire")
    record Expire(UUID job, Instant time) implements OnJob {}

    /** Takes a job out of the queue. */
    @JsonTypeName("start-job")
    record StartJob(UUID job) implements OnJob {}

    /** Begins a task on a replica, unless it is done, under way or waits for another. */
    @JsonTypeName("begin-task")
    record BeginTask(UUID job, TaskId task, Attempt attempt, String replica) implements OnJob {}

    /** Ends an attempt at a task with its result. */
    @JsonTypeName("finish-task")
    record FinishTask(UUID attempt, TaskResult result) implements OnJob {}

    /** Gives up runs that cannot be read, so that their input is sorted again. If some are {@code damaged}, it is a fault. */
    @JsonTypeName("drop-runs")
    record DropRuns(UUID job, List<UUID> runs, boolean damaged) implements OnJob {}

    /** Changes how long a job is kept. */
    @JsonTypeName("set-ttl")
    record SetTtl(JobName name, UUID job, Duration ttl) implements OnJob {}

    /** Removes a job, and with it its attempts. One that may have written to a store cleans up first. */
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
