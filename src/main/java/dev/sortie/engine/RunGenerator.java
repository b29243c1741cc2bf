package dev.sortie.engine;

import dev.sortie.engine.limit.LimitSpec;
import dev.sortie.engine.limit.ResultWriter;
import dev.sortie.engine.sort.ChunkSorter;
import dev.sortie.engine.sort.SortBuffer;
import dev.sortie.engine.sort.SortedBuffer;
import dev.sortie.engine.sort.TopN;
import dev.sortie.record.frame.FrameCollector;
import dev.sortie.runtime.memory.MemoryReservation;
import dev.sortie.runtime.memory.NativeBuffer;
import dev.sortie.runtime.metrics.Count;
import dev.sortie.runtime.metrics.Metrics;
import dev.sortie.runtime.metrics.Phase;
import dev.sortie.runtime.thread.OrderedPipeline;
import dev.sortie.runtime.thread.RequestContext;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;
import org.apache.commons.io.function.IORunnable;
import org.jspecify.annotations.Nullable;

/**
 * Collects the frames of one sort in a {@link SortBuffer}, and spills it as a run when memory runs out or is revoked.
 *
 * <p>The first run takes all the memory, so that an input that fits is never spilled. Later ones take half: a thread writes
 * one buffer while the input fills another. That doubles their number, so it ends at half of the fan-in.
 *
 * <p>Its monitor guards the buffer that is being filled. The writing thread never takes that, and has the other buffer, the
 * output buffers and the runs to itself until it is joined.
 */
final class RunGenerator implements FrameCollector {
    private final Engine engine;
    private final MemoryReservation reservation;
    private final LimitSpec limitSpec;
    private final LongConsumer progress;
    private final Sizes sizes;
    private final Spiller spiller;
    private final @Nullable TopN top;
    private final List<NativeBuffer> outputs = new ArrayList<>();
    private final Runnable revocationHandler = this::spillOnRevoke;

    /** For the workers' sort entries, which may take as much as their blocks. */
    private final MemoryReservation entryMemory;

    private SortBuffer buffer;

    /** The buffer that {@link #writer} spills, and otherwise an empty one. */
    private @Nullable SortBuffer other;

    private @Nullable Thread writer;
    private boolean reading;

    /** The failure of a spill. The buffered records are lost, so the sort must fail too. */
    private volatile @Nullable Throwable failure;

    /** {@code capacity} is the most that a buffer may grow to. Each worker has an output buffer and an input block. */
    record Sizes(long capacity, int outputSize, int blockSize, int workers) {}

    /** {@code progress} must be thread-safe. */
    RunGenerator(
            Engine engine, MemoryReservation reservation, LimitSpec limitSpec, Sizes sizes, LongConsumer progress) {
        this.engine = engine;
        this.reservation = reservation;
        this.limitSpec = limitSpec;
        this.sizes = sizes;
        this.progress = progress;
        this.spiller = new Spiller(engine, reservation, limitSpec, () -> progress.accept(0));
        this.entryMemory = reservation.child(_ -> {});
        this.buffer = newBuffer();
        this.top = newTop();
    }

    private SortBuffer newBuffer() {
        return new SortBuffer(reservation.growable(sizes.capacity()), sizes.outputSize(), sizes.workers());
    }

    /** The top-N heap is only an optimization, so it is omitted when memory is scarce. */
    private @Nullable TopN newTop() {
        if (limitSpec.limit() > TopN.MAX_LIMIT || limitSpec.isUnique()) {
            return null;
        }
        long bytes = limitSpec.limit() * Long.BYTES;
        if (bytes > engine.settings().memory() / 32 || !reservation.canAfford(bytes)) {
            return null;
        }
        reservation.reserveHeap(bytes);
        return new TopN(buffer, (int) limitSpec.limit());
    }

    /** Call before frames are appended. */
    void startReading() {
        while (outputs.size() < sizes.workers()) {
            outputs.add(reservation.allocate(sizes.outputSize()));
            entryMemory.reserveHeap(sizes.blockSize());
        }
        setReading(true);
    }

    /** One buffer for each worker that writes frames. */
    List<NativeBuffer> outputs() {
        return outputs;
    }

    /** This and {@link #buffer} are for use after {@link #endReading}. */
    Spiller spiller() {
        return spiller;
    }

    SortBuffer buffer() {
        return buffer;
    }

    /** While it is reading, another thread spills if memory is revoked, as a stalled client may block every worker. */
    synchronized void setReading(boolean now) {
        reading = now;
        if (now) {
            reservation.addRevocationHandler(revocationHandler);
        } else {
            reservation.removeRevocationHandler(revocationHandler);
        }
    }

    /** Waits for any spill that is under way, and throws if one has failed. */
    synchronized void endReading() throws IOException {
        setReading(false);
        joinWriter();
        checkFailure();
    }

    @Override
    public @Nullable KeyFilter filter() {
        return top == null ? null : top.filter();
    }

    @Override
    public boolean keepsOnlyFirst() {
        return limitSpec.keep() == LimitSpec.Keep.FIRST && limitSpec.perGroup() == 1;
    }

    @Override
    public int maxFrames() {
        return ChunkSorter.maxFrames(sizes.blockSize());
    }

    @Override
    public Appender appenderFor(NativeBuffer frames) {
        ChunkSorter chunk = new ChunkSorter(frames, limitSpec, sizes.blockSize());
        return (length, count) -> {
            chunk.sort(length, count);
            append(chunk);
        };
    }

    private void append(ChunkSorter chunk) throws IOException {
        reserve(chunk).run();
        if (top != null) {
            synchronized (this) {
                top.update();
            }
        }
    }

    private synchronized Runnable reserve(ChunkSorter chunk) throws IOException {
        while (true) {
            // An empty buffer would wait for memory that the writer holds.
            if (writer != null
                    && (!writer.isAlive() || (buffer.count() == 0 && !reservation.canAfford(chunk.length())))) {
                joinWriter();
            }
            checkFailure();
            if (writer == null
                    && overlapsSpills()
                    && buffer.count() > 0
                    && !reservation.canAfford(buffer.footprint())) {
                spillInBackground();
                continue;
            }
            Runnable copy = buffer.tryReserve(chunk);
            if (copy != null) {
                return copy;
            }
            if (writer != null) {
                joinWriter();
            } else {
                spill();
            }
        }
    }

    private boolean overlapsSpills() {
        int runs = spiller.stats().runs();
        return runs > 0 && runs < engine.settings().fanIn() / 2 && top == null && sizes.workers() > 1;
    }

    @Override
    public synchronized void makeRoom(long bytes) throws IOException {
        if (writer != null && !reservation.canAfford(bytes)) {
            joinWriter();
        }
        if (!reservation.canAfford(bytes)) {
            spill();
        }
    }

    @Override
    public void blockDone(long records, long recordBytes) {
        engine.metrics().add(Count.INPUT_RECORDS, records);
        engine.metrics().add(Count.INPUT_BYTES, recordBytes);
        progress.accept(records);
    }

    private synchronized void spillOnRevoke() {
        if (reading && reservation.isRevokeRequested()) {
            notingFailure(this::spill);
        }
    }

    /** Writes the buffer as a run, on this thread. */
    synchronized void spill() throws IOException {
        joinWriter();
        checkFailure();
        notingFailure(() -> writeAndClear(buffer));
        if (top != null) {
            top.restart();
        }
        checkFailure();
    }

    private void spillInBackground() {
        SortBuffer full = buffer;
        SortBuffer empty = other != null ? other : newBuffer();
        writer = Thread.ofPlatform()
                .name("sortie-spiller")
                .daemon()
                .start(RequestContext.propagate(() -> notingFailure(() -> writeAndClear(full))));
        other = full;
        buffer = empty;
    }

    private void writeAndClear(SortBuffer full) throws IOException {
        try {
            if (full.count() > 0 && limitSpec.limit() > 0) {
                writeRun(sort(full), full.size(), selectionFrom(full), outputs);
            }
        } finally {
            full.clear();
        }
    }

    SortedBuffer sort(SortBuffer frames) {
        try (Metrics.Timer _ = engine.metrics().time(Phase.SORT)) {
            return frames.sort(limitSpec.isUnique(), engine.settings().threads());
        }
    }

    /** The sort's selection, without a limit that these frames do not reach, as counting takes one thread. */
    LimitSpec selectionFrom(SortBuffer frames) {
        return frames.count() <= limitSpec.limit() ? limitSpec.unbounded() : limitSpec;
    }

    void writeRun(SortedBuffer sorted, long size, LimitSpec wanted, List<NativeBuffer> buffers) throws IOException {
        try (Metrics.Timer _ = engine.metrics().time(Phase.SPILL)) {
            spiller.write(size, 0, sink -> sorted.deliver(new ResultWriter(sink, wanted), buffers));
        }
    }

    private void notingFailure(IORunnable spill) {
        try {
            spill.run();
        } catch (IOException | RuntimeException | Error e) {
            failure = e;
        }
    }

    private void checkFailure() throws IOException {
        switch (failure) {
            case null -> {}
            case IOException e -> throw e;
            case RuntimeException e -> throw e;
            case Throwable e -> throw (Error) e;
        }
    }

    private void joinWriter() {
        if (writer != null) {
            OrderedPipeline.joinUninterruptibly(writer);
            writer = null;
        }
    }

    /** Frees all memory, and keeps the runs. */
    synchronized void freeBuffers() {
        setReading(false);
        joinWriter();
        buffer.close();
        if (other != null) {
            other.close();
        }
        outputs.forEach(NativeBuffer::close);
        entryMemory.close();
    }
}
