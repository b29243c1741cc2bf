package dev.sortie.engine;

import static java.util.Objects.requireNonNull;

import dev.sortie.engine.run.RunOffset;
import dev.sortie.record.frame.Frame;
import dev.sortie.record.frame.FrameCollector;
import dev.sortie.record.frame.FrameSource;
import dev.sortie.record.reader.InputStats;
import dev.sortie.record.reader.RecordEncoder;
import dev.sortie.runtime.error.ProblemException;
import dev.sortie.runtime.memory.NativeBuffer;
import dev.sortie.runtime.thread.OrderedPipeline;
import dev.sortie.runtime.thread.RequestContext;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The frames of an input that is in order already, as a source of a merge. A thread of its own reads, checks and encodes
 * one block ahead, so the inputs of a merge are parsed in parallel.
 */
final class SortedInput implements FrameSource, AutoCloseable {
    /** Each block costs a read and a hand-over between threads. With 64 KB, these take a tenth of a merge's CPU time. */
    private static final int BLOCK_SIZE = 256 << 10;

    private final String name;
    private final RecordEncoder encoder;
    private final Thread thread;
    private final int usualBlock;
    private final long fairShare;
    private int largestBlock;

    // Guarded by this object's monitor. The frames in [next, end) wait to be read.
    private @Nullable NativeBuffer frames;
    private long next;
    private long end;
    private boolean ended;
    private @Nullable Throwable failure;

    /**
     * Starts reading.
     *
     * @param index orders its records among equal ones of the other inputs
     * @param fairShare up to this size, a window that has grown for a long record stays so
     * @param onBlock is told the totals of each block, and may throw to cancel
     */
    SortedInput(
            EngineSettings settings,
            String name,
            RecordInput input,
            int index,
            long fairShare,
            BiConsumer<Long, Long> onBlock) {
        int blockSize = Math.min(BLOCK_SIZE, settings.chunkSize());
        this.name = name;
        this.usualBlock = blockSize / 2;
        this.largestBlock = usualBlock;
        this.fairShare = fairShare;
        this.encoder =
                new RecordEncoder(input.reservation(), blockSize, settings.maxRecordSize(), new FrameCollector() {
                    @Override
                    public Appender appenderFor(NativeBuffer encoded) {
                        return (length, _) -> handOver(encoded, length);
                    }

                    @Override
                    public void blockDone(long records, long recordBytes) {
                        onBlock.accept(records, recordBytes);
                    }
                });
        this.thread = Thread.ofPlatform()
                .name("sortie-input")
                .daemon()
                .start(RequestContext.propagate(() -> encode(input, index)));
    }

    private void encode(RecordInput input, int index) {
        try {
            encoder.encode(input.blocks(), input.layout(), index, Frame.firstPosition(index), 1);
            end(null);
        } catch (IOException | RuntimeException | Error e) {
            end(e);
        }
    }

    private synchronized void handOver(NativeBuffer encoded, int length) throws IOException {
        frames = encoded;
        next = 0;
        end = length;
        notifyAll();
        try {
            while (next < end) {
                wait();
            }
        } catch (InterruptedException e) {
            next = end;
            throw new InterruptedIOException();
        }
    }

    private synchronized void end(@Nullable Throwable cause) {
        ended = true;
        failure = cause;
        notifyAll();
    }

    /** Waits for frames, and returns whether there are any. Throws what the input's thread has met. */
    private boolean awaitFrames() {
        try {
            while (next == end && !ended) {
                wait();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw ProblemException.stopping();
        }
        return switch (failure) {
            case null -> next < end;
            case ProblemException e -> throw e.kind().concernsInput() ? e.inFile(name) : e;
            case IOException e -> throw new UncheckedIOException(name, e);
            case RuntimeException e -> throw e;
            default -> throw (Error) failure;
        };
    }

    @Override
    public synchronized int read(NativeBuffer into, long at, int room) {
        if (!awaitFrames()) {
            return -1;
        }
        NativeBuffer pending = requireNonNull(frames);
        int first = Frame.size(pending, next);
        if (first > largestBlock || largestBlock > fairShare) {
            largestBlock = Math.max(usualBlock, first > fairShare / 2 ? first : 2 * first);
        }
        long length = end - next <= room
                ? end - next
                : RunOffset.measure(pending, next, next + room).offset();
        into.put(at, pending, next, length);
        skip(length);
        return (int) length;
    }

    private void skip(long length) {
        next += length;
        if (next == end) {
            notifyAll();
        }
    }

    /** Reads to the end, so that the order is checked even where a limit has ended the merge, and returns the totals. */
    synchronized InputStats drain() {
        while (awaitFrames()) {
            skip(end - next);
        }
        return encoder.stats();
    }

    @Override
    public synchronized int largestBlock() {
        return largestBlock;
    }

    @Override
    public boolean hasDuplicates() {
        return true;
    }

    /** Returns once the thread has stopped using the input and its memory. */
    @Override
    public void close() {
        thread.interrupt();
        OrderedPipeline.joinUninterruptibly(thread);
    }
}
