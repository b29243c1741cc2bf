package dev.sortie.engine;

import dev.sortie.engine.limit.LimitSpec;
import dev.sortie.engine.merge.LocalRuns;
import dev.sortie.engine.merge.MergeLimit;
import dev.sortie.engine.run.Run;
import dev.sortie.engine.run.RunWriter;
import dev.sortie.engine.storage.FileKind;
import dev.sortie.record.frame.FrameSink;
import dev.sortie.runtime.memory.MemoryReservation;
import dev.sortie.runtime.metrics.Count;
import dev.sortie.runtime.metrics.Metrics;
import dev.sortie.runtime.metrics.Phase;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.function.IOConsumer;

/** Writes and merges the runs of one sort. Closing deletes the runs that it wrote, unless they were handed over. */
public final class Spiller implements AutoCloseable {
    private final Engine engine;
    private final MemoryReservation reservation;
    private final LimitSpec limitSpec;
    private final Runnable checkpoint;
    private final List<Run> runs = new ArrayList<>();

    /** The runs that this object must delete, each with the number of intermediate merges behind it. */
    private final Map<Run, Integer> written = new HashMap<>();

    private SortStats stats = SortStats.NONE;

    /** {@code checkpoint} runs before each write, and may throw to cancel. */
    public Spiller(Engine engine, MemoryReservation reservation, LimitSpec limitSpec, Runnable checkpoint) {
        this.engine = engine;
        this.reservation = reservation;
        this.limitSpec = limitSpec;
        this.checkpoint = checkpoint;
    }

    /** Adds existing runs as merge inputs. The caller still owns them: they are never deleted here. */
    public void borrow(List<Run> others) {
        runs.addAll(others);
    }

    public List<Run> runs() {
        return List.copyOf(runs);
    }

    public SortStats stats() {
        return stats;
    }

    /** Writes a run, unless there is no frame. {@code merges} is 0 for a spill, or the number of merges behind the run. */
    void write(long expectedBytes, int merges, IOConsumer<FrameSink> producer) throws IOException {
        try (RunWriter writer =
                new RunWriter(engine.storage(), engine.settings().blockSize(), expectedBytes)) {
            producer.accept((frames, from, length) -> {
                checkpoint.run();
                writer.append(frames, from, length);
            });
            if (writer.isEmpty()) {
                return;
            }
            Run run = writer.finish();
            runs.add(run);
            written.put(run, merges);
            stats = stats.plus(new SortStats(merges == 0 ? 1 : 0, run.fileSize(), merges));
            engine.metrics().add(Count.SPILLED_BYTES, run.fileSize());
            engine.metrics().add(merges == 0 ? Count.SPILLED_RUNS : Count.MERGE_PASSES, 1);
        }
    }

    /** Runs intermediate merges until a single merge can take all remaining runs. */
    public void reduce(MergeLimit limit) throws IOException {
        while (limit.isExceededBy(runs)) {
            List<Run> inputs = limit.nextMerge(runs);
            long bytes = inputs.stream().mapToLong(Run::fileSize).sum();
            int merges =
                    inputs.stream().map(run -> written.getOrDefault(run, 0)).reduce(0, Math::max);
            try (Metrics.Timer _ = engine.metrics().time(Phase.MERGE);
                    LocalRuns open = engine.open(inputs, reservation)) {
                write(bytes, merges + 1, sink -> open.merge(open.wholeRuns(), limitSpec, sink));
            }
            runs.removeAll(new HashSet<>(inputs));
            inputs.forEach(this::delete);
        }
    }

    /** Returns the runs, and makes the caller responsible for deleting them. */
    public List<Run> handOver() {
        written.clear();
        return runs();
    }

    private void delete(Run run) {
        if (written.remove(run) != null) {
            engine.storage().delete(FileKind.RUN, run.id());
        }
    }

    @Override
    public void close() {
        runs.forEach(this::delete);
    }
}
