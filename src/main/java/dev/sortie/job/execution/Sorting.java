package dev.sortie.job.execution;

import static java.util.Objects.requireNonNull;

import dev.sortie.engine.Engine;
import dev.sortie.engine.ExternalSort;
import dev.sortie.engine.InputMerge;
import dev.sortie.engine.RecordInput;
import dev.sortie.engine.Sorter;
import dev.sortie.engine.merge.MergeLimit;
import dev.sortie.engine.result.SortedRecords;
import dev.sortie.engine.run.Run;
import dev.sortie.io.BulkInputStream;
import dev.sortie.job.catalog.TaskGraph;
import dev.sortie.job.catalog.TaskResult;
import dev.sortie.job.input.Split;
import dev.sortie.job.input.SplitReader;
import dev.sortie.job.input.StoredInput;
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
import java.util.function.LongSupplier;

/** The sort and merge tasks, which make a job's runs. */
record Sorting(RunningTask task) {
    /** Sorts a range into runs. The only range of a job goes straight to the output, from memory if it fits. */
    TaskResult sort() throws IOException {
        Engine engine = task.context().engine();
        List<Split> splits = Split.of(task.inputs(), range().from(), range().to());
        boolean merges = InputMerge.suits(task.options());
        // A merge reads many files at once, and so needs no read-ahead.
        boolean readsAhead = !merges
                && splits.stream().anyMatch(split -> split.input().source().isRemote());
        int bufferSize =
                readsAhead ? TransferBuffer.sizeFor(engine.settings()) : writes() ? task.bufferForWriting() : 0;
        try (MemoryReservation reservation =
                engine.budget().admit(engine.settings().minReservation(-1) + bufferSize)) {
            TransferBuffer transfer = TransferBuffer.allocate(reservation, bufferSize);
            return merges ? mergeFiles(splits, reservation, transfer) : sortSplits(splits, reservation, transfer);
        }
    }

    private SortTask range() {
        return task.execution().sorts().get(task.id().index());
    }

    private boolean writes() {
        return task.execution().sorts().size() == 1 && task.job().request().output() != null;
    }

    private int firstPart() {
        return requireNonNull(task.execution().plan()).firstPartOf(task.id().index());
    }

    private TaskResult sortSplits(List<Split> splits, MemoryReservation reservation, TransferBuffer transfer)
            throws IOException {
        Engine engine = task.context().engine();
        RecordInput none = new RecordInput(_ -> false, task.layout(), reservation, -1);
        try (ExternalSort sort = new ExternalSort(engine, none, task.job().limitSpec(), this::countRecords)) {
            SplitReader reader =
                    new SplitReader(sort, engine.settings(), task.options(), task.layout(), task.attempt()::countRead);
            try {
                sort.startAt(firstPart());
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
                        range().from(),
                        0,
                        e.problem(),
                        reader.isLineRelative());
                return new TaskResult.Sorted(failed, List.of(), List.of());
            }
            if (writes()) {
                sort.inputStats().checkFieldsFound(task.layout());
                task.checkInputsUnchanged();
            }
            return finish(sort, transfer, reader::bytes, reader.end(), sort.lines());
        }
    }

    /** The splits are whole files. */
    private TaskResult mergeFiles(List<Split> splits, MemoryReservation reservation, TransferBuffer transfer)
            throws IOException {
        try (InputMerge merge = new InputMerge(
                task.context().engine(),
                task.layout(),
                reservation,
                task.job().limitSpec(),
                firstPart(),
                this::countRecords)) {
            for (Split split : splits) {
                StoredInput input = split.input();
                merge.add(
                        input.name(),
                        input.length(),
                        () -> input.body(BulkInputStream.watchedAndClosed(input.open(), task.attempt()::countRead)),
                        input.options(task.options()),
                        split.part(task.layout()));
            }
            TaskResult result = finish(merge, transfer, merge::inputBytes, range().to(), 0);
            task.checkInputsUnchanged();
            return result;
        }
    }

    /** Writes the output, or keeps the runs. {@code inputBytes} is final only afterwards. */
    private TaskResult finish(Sorter sorter, TransferBuffer transfer, LongSupplier inputBytes, long end, long lines)
            throws IOException {
        List<WrittenFile> written = writes() ? write(sorter, transfer) : List.of();
        LocalTasks local = task.context().local();
        SortedData data = writes()
                ? local.describe(sorter, List.of())
                : local.keepRuns(sorter, task.job(), task.attempt().claim(), task::check);
        List<UUID> runs = data.runs().stream().map(held -> held.run().id()).toList();
        SortedData totals =
                data.withRuns(List.of()).withInput(task.id().index(), inputBytes.getAsLong(), sorter.keptLines());
        SortTask.Output output = new SortTask.Output(task.context().replica(), runs, totals, end, lines, null, false);
        return new TaskResult.Sorted(output, data.runs(), written);
    }

    private void countRecords(long records) {
        task.attempt().countRecords(records);
        task.check();
    }

    private List<WrittenFile> write(Sorter sorter, TransferBuffer transfer) throws IOException {
        SortedRecords records = sorter.records();
        try (Metrics.Timer _ = task.context().metrics().time(Phase.WRITE)) {
            return task.writer().write(records, OutputRange.WHOLE, sorter.expectedBytes(), transfer);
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
