package dev.sortie.job.execution;

import static java.util.Objects.requireNonNull;

import dev.sortie.engine.Engine;
import dev.sortie.engine.ExternalSort;
import dev.sortie.engine.RecordInput;
import dev.sortie.engine.merge.MergeLimit;
import dev.sortie.engine.result.SortedRecords;
import dev.sortie.engine.run.Run;
import dev.sortie.job.catalog.TaskGraph;
import dev.sortie.job.catalog.TaskResult;
import dev.sortie.job.input.Split;
import dev.sortie.job.input.SplitReader;
import dev.sortie.job.model.OutputRange;
import dev.sortie.job.model.SortTask;
import dev.sortie.job.model.SortedData;
import dev.sortie.job.model.WrittenFile;
import dev.sortie.job.output.TransferBuffer;
import dev.sortie.job.task.LocalTasks;
import dev.sortie.job.task.RunChange;
import dev.sortie.runtime.error.ProblemException;
import dev.sortie.runtime.memory.MemoryReservation;
import dev.sortie.runtime.metrics.Metrics;
import dev.sortie.runtime.metrics.Phase;
import java.io.IOException;
import java.util.List;
import java.util.UUID;

/** The sort and merge tasks, which make a job's runs. */
record Sorting(RunningTask task) {
    /** Sorts a range into runs. The only range of a job goes straight to the output, from memory if it fits. */
    TaskResult sort() throws IOException {
        Engine engine = task.context().engine();
        int index = task.id().index();
        SortTask range = task.execution().sorts().get(index);
        List<Split> splits = Split.of(task.inputs(), range.from(), range.to());
        boolean writes =
                task.execution().sorts().size() == 1 && task.job().request().output() != null;
        boolean remote =
                splits.stream().anyMatch(split -> split.input().source().isRemote());
        int bufferSize = remote ? TransferBuffer.sizeFor(engine.settings()) : writes ? task.bufferForWriting() : 0;
        try (MemoryReservation reservation =
                        engine.budget().admit(engine.settings().minReservation(-1) + bufferSize);
                ExternalSort sort = new ExternalSort(
                        engine,
                        new RecordInput(_ -> false, task.layout(), reservation, -1),
                        task.job().limitSpec(),
                        this::countRecords)) {
            TransferBuffer transfer = TransferBuffer.allocate(reservation, bufferSize);
            SplitReader reader =
                    new SplitReader(sort, engine.settings(), task.options(), task.layout(), task.attempt()::countRead);
            try {
                sort.startAt(index);
                reader.read(splits, transfer.bytes());
            } catch (ProblemException e) {
                if (!e.kind().concernsInput()) {
                    throw e;
                }
                // The error may be no more than the sign of a wrong guess at where the range's first record starts.
                SortTask.Output failed = new SortTask.Output(
                        task.context().replica(),
                        List.of(),
                        SortedData.NONE,
                        range.from(),
                        0,
                        e.problem(),
                        reader.isLineRelative());
                return new TaskResult.Sorted(failed, List.of(), List.of());
            }
            List<WrittenFile> written = writes ? write(sort, transfer) : List.of();
            LocalTasks local = task.context().local();
            SortedData data = writes
                    ? local.describe(sort, List.of())
                    : local.keepRuns(sort, task.job(), task.attempt().claim(), task::check);
            List<UUID> runs = data.runs().stream().map(held -> held.run().id()).toList();
            SortedData totals = data.withRuns(List.of()).withInput(index, reader.bytes(), sort.keptLines());
            SortTask.Output output = new SortTask.Output(
                    task.context().replica(), runs, totals, reader.end(), sort.lines(), null, false);
            return new TaskResult.Sorted(output, data.runs(), written);
        }
    }

    private void countRecords(long records) {
        task.attempt().countRecords(records);
        task.check();
    }

    private List<WrittenFile> write(ExternalSort sort, TransferBuffer transfer) throws IOException {
        sort.inputStats().checkFieldsFound(task.layout());
        task.checkInputsUnchanged();
        SortedRecords records = sort.records();
        try (Metrics.Timer _ = task.context().metrics().time(Phase.WRITE)) {
            return task.writer()
                    .write(records, OutputRange.WHOLE, sort.inputStats().recordBytes(), transfer);
        }
    }

    /** Merges this replica's runs of the job until one merge can read them all. */
    TaskResult merge() throws IOException {
        TaskContext context = task.context();
        List<Run> runs = TaskGraph.of(task.manifest()).runsSortedBy(context.replica());
        MergeLimit limit = requireNonNull(task.execution().plan()).mergeLimit();
        try (MemoryReservation reservation =
                context.engine().budget().admit(context.engine().settings().minReservation(-1))) {
            RunChange change = context.local()
                    .compact(runs, limit, task.job(), task.attempt().claim(), reservation, task::check);
            return new TaskResult.Merged(change.merged(), change.added());
        }
    }
}
