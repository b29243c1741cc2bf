package dev.sortie.job.execution;

import dev.sortie.engine.ExternalSort;
import dev.sortie.engine.SecondSort;
import dev.sortie.engine.limit.LimitSpec;
import dev.sortie.engine.result.Result;
import dev.sortie.engine.result.SortedRecords;
import dev.sortie.job.JobResult;
import dev.sortie.job.catalog.TaskResult;
import dev.sortie.job.model.OutputRange;
import dev.sortie.job.model.OutputSpec;
import dev.sortie.job.output.OutputPlanner;
import dev.sortie.job.output.TransferBuffer;
import dev.sortie.record.codec.Codec;
import dev.sortie.runtime.metrics.Metrics;
import dev.sortie.runtime.metrics.Phase;
import java.io.IOException;
import java.util.List;

/** The partition and write tasks. A write task pulls its slices from the replicas that hold the runs. */
record Writing(RunningTask task) {
    /** Each task begins with a selection across all replicas, so few are best. The limit bounds what a failure costs. */
    private static final long LARGEST_TASK = 1L << 30;

    /**
     * Cuts the result into ranges. It stays whole where no offset is known without a merge: under {@code unique}, and in
     * one compressed file.
     */
    TaskResult partition() throws IOException {
        task.checkInputsUnchanged();
        OutputSpec output = task.output();
        LimitSpec limitSpec = task.job().limitSpec();
        if (limitSpec.isUnique() || (!output.path().isDirectory() && output.codec() != Codec.NONE)) {
            return new TaskResult.Partitioned(List.of(OutputRange.WHOLE));
        }
        TaskContext context = task.context();
        try (JobResult result = context.jobs().open(task.manifest())) {
            OutputPlanner planner =
                    new OutputPlanner(result.runs(), task.layout(), result.unsorted(), output, limitSpec.limit());
            int count = context.settings()
                    .tasksFor(planner.bytes(), LARGEST_TASK, context.replicas().getAsInt());
            if (output.path().isDirectory()) {
                return new TaskResult.Partitioned(
                        planner.ofDirectory(count, context.engine().settings().maxRecordSize(), task::check));
            }
            long size = result.unsorted().length() + planner.bytes();
            int partSize = TransferBuffer.partSize(size, task.bufferForWriting());
            return new TaskResult.Partitioned(
                    count == 1 || size <= partSize
                            ? List.of(OutputRange.WHOLE)
                            : OutputPlanner.ofFile(task.writer().create(""), size, partSize, count));
        }
    }

    TaskResult write() throws IOException {
        OutputRange range = task.execution().writes().get(task.id().index()).range();
        int usual = task.bufferForWriting();
        try (JobResult result = task.context().jobs().open(task.manifest());
                Metrics.Timer _ = task.context().metrics().time(Phase.WRITE)) {
            TransferBuffer transfer = TransferBuffer.allocate(
                    result.runs().reservation(), usual == 0 ? 0 : Math.max(usual, range.partSize()));
            if (range.draft() != null) {
                Result bytes = result.whole().range(range.from(), range.to());
                return new TaskResult.Written(task.writer().write(bytes, range, transfer));
            }
            long count = range.endsResult() ? LimitSpec.NO_LIMIT : range.to() - range.from();
            SortedRecords records = result.merged().page(range.from(), count).records();
            long maxBytes = task.manifest().contents().inputStats().recordBytes();
            if (!task.options().needsSecondSort()) {
                return new TaskResult.Written(task.writer().write(records, range, maxBytes, transfer));
            }
            LimitSpec limit = task.job().request().sort().afterSecondSort();
            try (ExternalSort sort =
                    SecondSort.of(task.context().engine(), task.layout(), records, -1, limit, task::check)) {
                return new TaskResult.Written(
                        task.writer().write(sort.records(records.unsorted()), range, maxBytes, transfer));
            }
        }
    }
}
