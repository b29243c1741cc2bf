package dev.sortie.engine.sort;

import dev.sortie.engine.limit.LimitSpec;
import dev.sortie.engine.limit.ResultWriter;
import dev.sortie.record.frame.FrameSink;
import dev.sortie.record.frame.ResumingSink;
import dev.sortie.runtime.memory.NativeBuffer;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.io.function.IORunnable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Writes a {@link SortedBuffer} to a sink, so that another thread can spill and free it even while the sink blocks.
 *
 * <p>A worker pins the buffer while it reads frames, and unpins it to wait for its turn or for the sink. An eviction waits until
 * none has it pinned, and spills from the first partition that is not wholly written. The merge of that run then
 * repeats some bytes, which {@link #resume} drops.
 */
public final class EvictableDelivery {
    private static final Logger LOG = LoggerFactory.getLogger(EvictableDelivery.class);

    /** A record too long for a worker's buffer is written from where it lies, and so stays pinned while the sink blocks. */
    private static final Duration WAIT_FOR_WORKERS = Duration.ofMillis(200);

    private final SortedBuffer sorted;
    private final ResumingSink sink;
    private final LimitSpec limitSpec;
    private final ReadWriteLock lock = new ReentrantReadWriteLock();

    /** The partition at which to resume, and the bytes that were delivered before it. */
    private int checkpoint;

    private long bytesAtCheckpoint;
    /** Whether no eviction is to be tried any more. */
    private boolean ended;

    private boolean evicted;

    private static final class Evicted extends RuntimeException {}

    public EvictableDelivery(SortedBuffer sorted, FrameSink sink, LimitSpec limitSpec) {
        this.sorted = sorted;
        this.sink = new ResumingSink(sink);
        this.limitSpec = limitSpec;
    }

    /** Delivers with up to one worker per buffer. Returns false if it was evicted before the end. */
    public boolean run(List<NativeBuffer> buffers) throws IOException {
        Pinning pinning = new Pinning();
        try {
            sorted.deliver(new ResultWriter(pinning, limitSpec), buffers, pinning);
            return true;
        } catch (Evicted _) {
            return false;
        } finally {
            end();
        }
    }

    /** Waits for an eviction that is under way, and prevents any later one. */
    private void end() {
        lock.writeLock().lock();
        try {
            ended = true;
        } finally {
            lock.writeLock().unlock();
        }
    }

    /** Passes the rest to {@code spill}, which may free the buffer unless it fails. Does nothing if the buffer stays pinned or is not needed. */
    public void evict(IOConsumer<SortedBuffer> spill) {
        try {
            if (!lock.writeLock().tryLock(WAIT_FOR_WORKERS.toMillis(), TimeUnit.MILLISECONDS)) {
                return;
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return;
        }
        try {
            if (!ended && !evicted) {
                spill.accept(sorted.from(checkpoint));
                evicted = true;
            }
        } catch (IOException | RuntimeException e) {
            LOG.debug("A result stays in memory, as it cannot be spilled", e);
            ended = true;
        } finally {
            lock.writeLock().unlock();
        }
    }

    /** After an eviction, the writer for the merge of what was spilled. */
    public ResultWriter resume() {
        sink.drop(sink.delivered() - bytesAtCheckpoint);
        return new ResultWriter(sink, limitSpec);
    }

    private final class Pinning implements SortedBuffer.Guard, FrameSink {
        private final Lock pin = lock.readLock();

        @Override
        public void reading(IORunnable step) throws IOException {
            pin.lock();
            try {
                checkResident();
                step.run();
            } finally {
                pin.unlock();
            }
        }

        @Override
        public void waiting(IORunnable step) throws IOException {
            pin.unlock();
            try {
                step.run();
            } finally {
                pin.lock();
            }
            checkResident();
        }

        private void checkResident() {
            if (evicted) {
                throw new Evicted();
            }
        }

        /** A limit is counted from the first record, so it resumes there. */
        @Override
        public void deliveredUpTo(int partition) {
            if (!limitSpec.isBounded()) {
                checkpoint = partition;
                bytesAtCheckpoint = sink.delivered();
            }
        }

        @Override
        public void write(NativeBuffer region, long from, int length) throws IOException {
            if (sorted.liesIn(region)) {
                sink.write(region, from, length);
            } else {
                waiting(() -> sink.write(region, from, length));
            }
        }

        @Override
        public boolean takesFrames() {
            return sink.takesFrames();
        }

        @Override
        public boolean isFull() {
            return sink.isFull();
        }
    }
}
