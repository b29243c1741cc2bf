package dev.sortie.cli;

import dev.sortie.engine.EngineSettings;
import dev.sortie.engine.Sorter;
import dev.sortie.engine.result.Result;
import dev.sortie.engine.result.SortedRecords;
import dev.sortie.io.store.Destination;
import dev.sortie.job.model.OutputRange;
import dev.sortie.job.model.OutputSpec;
import dev.sortie.job.model.WrittenFile;
import dev.sortie.job.output.OutputPublisher;
import dev.sortie.job.output.OutputWriter;
import dev.sortie.job.output.TransferBuffer;
import dev.sortie.record.codec.Codec;
import dev.sortie.record.format.Layout;
import dev.sortie.runtime.error.ProblemException;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Writes a result to a directory or to S3, as a job does: as drafts, which are published together. Closing it, or any
 * exit of the JVM but a kill, removes the drafts.
 *
 * <p>The monitor keeps that removal apart from preparing and publishing, so a signal never leaves half of an output.
 */
final class StoreOutput implements SortOutput, AutoCloseable {
    /** How long a signal waits for the writer to stop, which might otherwise begin a draft after the removal. */
    private static final Duration GRACE = Duration.ofSeconds(5);

    private final StoreLocation place;
    private final OutputSpec spec;
    private final Destination destination;
    private final Thread onSignal = new Thread(this::stop);
    private final Semaphore writing = new Semaphore(1);
    private volatile boolean stopped;

    /** Whether the writer has published or discarded its own drafts. */
    private volatile boolean writerEnded;

    private boolean prepared;

    /** The drafts that others had here when the writing began; null before. */
    private @Nullable List<String> foreignDrafts;

    private StoreOutput(StoreLocation place, OutputSpec spec) {
        this.place = place;
        this.spec = spec;
        this.destination = place.store().destination(place.path(), UUID.randomUUID());
    }

    /** Fails now, before any work, if the place is in use, or is a directory that cannot be written. */
    static StoreOutput open(StoreLocation place, OutputSpec spec) {
        StoreOutput output = new StoreOutput(place, spec);
        output.destination.checkFree();
        Runtime.getRuntime().addShutdownHook(output.onSignal);
        output.prepare();
        return output;
    }

    private synchronized void prepare() {
        checkNotStopped();
        destination.prepare();
        prepared = true;
    }

    private synchronized void beginWriting() {
        checkNotStopped();
        foreignDrafts = OutputPublisher.foreignDrafts(destination);
    }

    @Override
    public boolean isRemote() {
        return place.store().isRemote();
    }

    @Override
    public void check(Layout layout) {
        OutputWriter.check(spec, layout);
    }

    @Override
    public void write(Sorter sort, Layout layout, EngineSettings settings, TransferBuffer transfer, Progress progress)
            throws IOException {
        SortedRecords records = sort.records();
        Result.Extent extent = records.extent();
        progress.begin("writing", extent != null && spec.codec() == Codec.NONE ? extent.bytes() : -1);
        IntConsumer onWrite = bytes -> {
            checkNotStopped();
            progress.advance(bytes);
        };
        writing.acquireUninterruptibly();
        try (OutputWriter writer = new OutputWriter(destination, spec, layout, settings, onWrite)) {
            beginWriting();
            publish(writer.write(records, OutputRange.WHOLE, sort.expectedBytes(), transfer), layout);
            writer.keep();
        } catch (ProblemException e) {
            checkNotStopped();
            throw e.kind().concernsInput() ? e.inFile(place.name()) : e;
        } finally {
            writerEnded = true;
            writing.release();
        }
    }

    private synchronized void publish(List<WrittenFile> files, Layout layout) {
        checkNotStopped();
        try {
            new OutputPublisher(destination, spec, layout).publish(files);
        } catch (RuntimeException e) {
            remove(() -> destination.retract(OutputPublisher.staged(spec, files)));
            throw e;
        }
    }

    /** After a signal, no error is worth a message. */
    private void checkNotStopped() {
        if (stopped) {
            throw CommandException.failed("");
        }
    }

    private void stop() {
        stopped = true;
        try {
            // A writer that is stuck does not keep the drafts from being removed.
            boolean _ = writing.tryAcquire(GRACE.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
        cleanUp();
    }

    private synchronized void cleanUp() {
        if (prepared) {
            prepared = false;
            remove(destination::cleanUp);
            List<String> foreign = foreignDrafts;
            if (foreign != null && !writerEnded) {
                remove(() -> OutputPublisher.discardOrphans(destination, foreign, () -> {}));
            }
        }
    }

    /** A failure to remove is reported, but does not change the outcome of the sort. */
    private static void remove(Runnable removal) {
        try {
            removal.run();
        } catch (ProblemException e) {
            CommandException.of(e)
                    .withHint("Unfinished files may be left there.")
                    .report();
        }
    }

    @Override
    public void close() {
        cleanUp();
    }
}
