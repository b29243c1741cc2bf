package dev.sortie.engine;

import dev.sortie.engine.limit.LimitSpec;
import dev.sortie.engine.result.SortedRecords;
import dev.sortie.record.format.Layout;
import dev.sortie.record.frame.Frame;
import dev.sortie.record.frame.FrameCollector;
import dev.sortie.record.frame.FrameSink;
import dev.sortie.runtime.memory.MemoryReservation;
import dev.sortie.runtime.memory.NativeBuffer;
import java.io.IOException;

/**
 * The second sort for {@code unique} by other fields than the leading ones of {@code by}. For {@code by=ts&unique=id}, the
 * first sorts by {@code (id, ts)} and keeps one record of each id. This takes those, cuts the id from their keys, and sorts
 * by what is left. The records no longer arrive in input order, so their positions join the keys to keep the sort stable:
 *
 * <pre>
 * id | ts | group length    becomes    ts | position
 * </pre>
 */
public final class SecondSort implements FrameSink, AutoCloseable {
    private final MemoryReservation reservation;
    private final FrameCollector collector;
    private final Runnable checkpoint;

    /** Held until the first frames arrive, so that a merge that delivers them leaves this sort half of the memory. */
    private final MemoryReservation setAside;

    private NativeBuffer frames;
    private FrameCollector.Appender appender;

    private SecondSort(MemoryReservation reservation, FrameCollector collector, Runnable checkpoint) {
        this.reservation = reservation;
        this.collector = collector;
        this.checkpoint = checkpoint;
        this.setAside = reservation.setAsideHalf();
        this.frames = reservation.growable(0);
        this.appender = collector.appenderFor(frames);
    }

    /** A sort that has read all of {@code kept}, within their memory. See {@link RecordInput} for {@code knownLength}. */
    public static ExternalSort of(
            Engine engine,
            Layout layout,
            SortedRecords kept,
            long knownLength,
            LimitSpec limitSpec,
            Runnable checkpoint)
            throws IOException {
        RecordInput none = new RecordInput(_ -> false, layout.withoutGroups(), kept.reservation(), knownLength);
        ExternalSort sort = new ExternalSort(engine, none, limitSpec, _ -> checkpoint.run());
        try {
            sort.load(collector -> {
                try (SecondSort sink = new SecondSort(kept.reservation(), collector, checkpoint)) {
                    kept.producer().accept(sink);
                }
            });
            return sort;
        } catch (IOException | RuntimeException | Error e) {
            sort.close();
            throw e;
        }
    }

    @Override
    public void write(NativeBuffer region, long from, int length) throws IOException {
        checkpoint.run();
        // A frame grows by at most 4 bytes, and has more than 16.
        long needed = length + length / 4L;
        setAside.close();
        if (needed > frames.size()) {
            frames.close();
            frames = reservation.allocate(needed);
            appender = collector.appenderFor(frames);
        }
        for (long frame = from; frame < from + length; ) {
            int filled = 0;
            int count = 0;
            for (; frame < from + length && count < collector.maxFrames(); frame += Frame.size(region, frame)) {
                filled += copy(region, frame, filled);
                count++;
            }
            appender.append(filled, count);
        }
    }

    private int copy(NativeBuffer region, long frame, long at) {
        int cut = Frame.groupOnlyLength(region, frame);
        int order = Frame.keyLength(region, frame) - cut - Integer.BYTES;
        int record = Frame.recordLength(region, frame);
        int size = Frame.HEADER + order + Long.BYTES + record;
        long position = Frame.position(region, frame);
        Frame.putHeader(frames, at, size, order + Long.BYTES, false, position);
        frames.put(at + Frame.HEADER, region, frame + Frame.HEADER + cut, order);
        frames.putLong(at + Frame.HEADER + order, Long.reverseBytes(position));
        frames.put(at + size - record, region, frame + Frame.recordOffset(region, frame), record);
        return size;
    }

    @Override
    public void close() {
        setAside.close();
        frames.close();
    }
}
