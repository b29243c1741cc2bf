package dev.sortie.job.schema;

import static java.util.Objects.requireNonNullElse;

import dev.sortie.engine.merge.MergeLimit;
import dev.sortie.io.store.Draft;
import dev.sortie.io.store.FileInfo;
import dev.sortie.io.store.StagedFile;
import dev.sortie.io.store.StorePath;
import dev.sortie.job.model.Execution;
import dev.sortie.job.model.InputFile;
import dev.sortie.job.model.OutputRange;
import dev.sortie.job.model.OutputSpec;
import dev.sortie.job.model.SharedResult;
import dev.sortie.job.model.SortTask;
import dev.sortie.job.model.SortedData;
import dev.sortie.job.model.SplitBy;
import dev.sortie.job.model.TaskId;
import dev.sortie.job.model.WriteTask;
import dev.sortie.job.model.WrittenFile;
import dev.sortie.record.codec.Codec;
import dev.sortie.runtime.error.Problem;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** How the files, tasks and output of a job are stored and sent. */
final class TaskSchemaV2 {
    private TaskSchemaV2() {}

    record ExecutionV2(
            Execution.Stage stage,
            List<InputFile> files,
            Execution.@Nullable Plan plan,
            List<SortTask> sorts,
            List<WriteTask> writes,
            int faults,
            int interruptions,
            boolean deleted,
            Execution.@Nullable Totals ended) {}

    record PlanV2(
            List<String> foreignDrafts,
            MergeLimit mergeLimit,
            long maxInputSize,
            @Nullable List<SharedResult> shared) {}

    record SharedV2(int task, UUID job, int parts) {}

    record TasksV2(int total, int done) {}

    record TotalsV2(
            int inputFiles,
            long bytesToRead,
            long bytesRead,
            Execution.Tasks sorts,
            Execution.Tasks writes,
            int outputFiles,
            long outputRecords,
            long bytesWritten) {}

    record InputFileV2(
            String store,
            String path,
            long size,
            String version,
            String mediaType,
            @Nullable Integer number) {}

    record TaskIdV2(TaskId.Kind kind, int index) {}

    record SortTaskV2(long from, long to, SortTask.@Nullable Output result) {}

    record SortOutputV2(
            String replica,
            List<UUID> runs,
            SortedData data,
            long end,
            long lines,
            @Nullable Problem problem,
            boolean lineIsRelative) {}

    record OutputV2(
            String store,
            String path,
            Codec codec,
            long splitSize,
            long splitRecords,
            @Nullable SplitBy splitBy) {}

    record WriteTaskV2(OutputRange range, List<WrittenFile> files) {}

    record OutputRangeV2(
            long from,
            long to,
            int firstFile,
            @Nullable String directory,
            @Nullable Draft draft,
            int partSize) {}

    record DraftV2(String name, String id) {}

    record WrittenFileV2(
            Draft draft,
            long size,
            List<String> parts,
            long records,
            long crc32c,
            List<@Nullable String> first,
            List<@Nullable String> last) {}

    /** In each pair of conversions, {@code d} is the domain's value and {@code s} the stored one. */
    static void register(SchemaJson json) {
        json.map(Execution.class, ExecutionV2.class)
                .write(d -> new ExecutionV2(
                        d.stage(),
                        d.files(),
                        d.plan(),
                        d.sorts(),
                        d.writes(),
                        d.faults(),
                        d.interruptions(),
                        d.deleted(),
                        d.ended()))
                .read(s -> new Execution(
                        s.stage, s.files, s.plan, s.sorts, s.writes, s.faults, s.interruptions, s.deleted, s.ended));
        json.map(Execution.Plan.class, PlanV2.class)
                .write(d -> new PlanV2(
                        d.foreignDrafts(),
                        d.mergeLimit(),
                        d.maxInputSize(),
                        d.shared().isEmpty() ? null : d.shared()))
                .read(s -> new Execution.Plan(
                        s.foreignDrafts, s.mergeLimit, s.maxInputSize, requireNonNullElse(s.shared, List.of())));
        json.map(SharedResult.class, SharedV2.class)
                .write(d -> new SharedV2(d.task(), d.job(), d.parts()))
                .read(s -> new SharedResult(s.task, s.job, s.parts));
        json.map(Execution.Tasks.class, TasksV2.class)
                .write(d -> new TasksV2(d.total(), d.done()))
                .read(s -> new Execution.Tasks(s.total, s.done));
        json.map(Execution.Totals.class, TotalsV2.class)
                .write(d -> new TotalsV2(
                        d.inputFiles(),
                        d.bytesToRead(),
                        d.bytesRead(),
                        d.sorts(),
                        d.writes(),
                        d.outputFiles(),
                        d.outputRecords(),
                        d.bytesWritten()))
                .read(s -> new Execution.Totals(
                        s.inputFiles,
                        s.bytesToRead,
                        s.bytesRead,
                        s.sorts,
                        s.writes,
                        s.outputFiles,
                        s.outputRecords,
                        s.bytesWritten));
        json.map(InputFile.class, InputFileV2.class)
                .write(d -> new InputFileV2(
                        d.store(), d.file().path(), d.file().size(), d.file().version(), d.mediaType(), d.number()))
                .read(s -> new InputFile(
                        s.store,
                        new FileInfo(s.path, s.size, s.version),
                        s.mediaType,
                        requireNonNullElse(s.number, 0)));
        json.map(TaskId.class, TaskIdV2.class)
                .write(d -> new TaskIdV2(d.kind(), d.index()))
                .read(s -> new TaskId(s.kind, s.index));
        json.map(SortTask.class, SortTaskV2.class)
                .write(d -> new SortTaskV2(d.from(), d.to(), d.result()))
                .read(s -> new SortTask(s.from, s.to, s.result));
        json.map(SortTask.Output.class, SortOutputV2.class)
                .write(d -> new SortOutputV2(
                        d.replica(), d.runs(), d.data(), d.end(), d.lines(), d.problem(), d.lineIsRelative()))
                .read(s -> new SortTask.Output(s.replica, s.runs, s.data, s.end, s.lines, s.problem, s.lineIsRelative));
        registerOutput(json);
    }

    private static void registerOutput(SchemaJson json) {
        json.map(OutputSpec.class, OutputV2.class)
                .write(d -> new OutputV2(
                        d.path().store(), d.path().path(), d.codec(), d.splitSize(), d.splitRecords(), d.splitBy()))
                .read(s -> new OutputSpec(
                        new StorePath(s.store, s.path), s.codec, s.splitSize, s.splitRecords, s.splitBy));
        json.map(WriteTask.class, WriteTaskV2.class)
                .write(d -> new WriteTaskV2(d.range(), d.files()))
                .read(s -> new WriteTask(s.range, s.files));
        json.map(OutputRange.class, OutputRangeV2.class)
                .write(d -> new OutputRangeV2(d.from(), d.to(), d.firstFile(), d.directory(), d.draft(), d.partSize()))
                .read(s -> new OutputRange(s.from, s.to, s.firstFile, s.directory, s.draft, s.partSize));
        json.map(Draft.class, DraftV2.class)
                .write(d -> new DraftV2(d.name(), d.id()))
                .read(s -> new Draft(s.name, s.id));
        json.map(WrittenFile.class, WrittenFileV2.class)
                .write(d -> new WrittenFileV2(
                        d.staged().draft(),
                        d.staged().size(),
                        d.staged().parts(),
                        d.records(),
                        d.crc32c(),
                        d.first(),
                        d.last()))
                .read(s -> new WrittenFile(
                        new StagedFile(s.draft, s.size, s.parts), s.records, s.crc32c, s.first, s.last));
    }
}
