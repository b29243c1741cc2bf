package dev.sortie.engine.sort;

import dev.sortie.engine.limit.ResultWriter;
import dev.sortie.runtime.memory.NativeBuffer;
import dev.sortie.runtime.thread.OrderedPipeline;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.commons.io.function.IORunnable;

/** The frames of a {@link SortBuffer} in sorted order, from some partition on. They can be delivered repeatedly. */
public final class SortedBuffer {
    private final NativeBuffer region;
    private final Partitions partitions;
    private final int firstPartition;
    private final boolean usesScratch;

    /** Is told when a worker needs the buffer, and how far the delivery has got. */
    interface Guard {
        Guard NONE = new Guard() {};

        default void reading(IORunnable step) throws IOException {
            step.run();
        }

        /** Within {@link #reading}, a step that may block and does not touch the buffer. */
        default void waiting(IORunnable step) throws IOException {
            step.run();
        }

        /** Within {@link #reading}, and in order: all partitions before this one have been written. */
        default void deliveredUpTo(int partition) {}
    }

    SortedBuffer(NativeBuffer region, Partitions partitions) {
        this(region, partitions, 0, true);
    }

    private SortedBuffer(NativeBuffer region, Partitions partitions, int firstPartition, boolean usesScratch) {
        this.region = region;
        this.partitions = partitions;
        this.firstPartition = firstPartition;
        this.usesScratch = usesScratch;
    }

    /** The frames from a partition on. The scratch space is left to the workers of an interrupted delivery. */
    SortedBuffer from(int partition) {
        return new SortedBuffer(region, partitions, partition, false);
    }

    boolean liesIn(NativeBuffer buffer) {
        return region.equals(buffer);
    }

    /** Writes the frames, with up to one worker per buffer. */
    public void deliver(ResultWriter writer, List<NativeBuffer> buffers) throws IOException {
        deliver(writer, buffers, Guard.NONE);
    }

    void deliver(ResultWriter writer, List<NativeBuffer> buffers, Guard guard) throws IOException {
        AtomicInteger next = new AtomicInteger(firstPartition);
        AtomicInteger started = new AtomicInteger();
        int workers = writer.workers(Math.min(partitions.layout().workers(), buffers.size()));
        OrderedPipeline.run(workers, ticket -> new OrderedPipeline.Worker() {
            private final int number = started.getAndIncrement();
            private final PartitionSorter sorter = sorterFor(number);
            private final ResultWriter.Buffer output =
                    writer.new Buffer(region, buffers.get(number), () -> guard.waiting(ticket::await));
            private int partition;

            @Override
            public boolean claim() {
                partition = next.getAndIncrement();
                return partition < partitions.count() && !writer.isComplete();
            }

            @Override
            public void work() throws IOException {
                guard.reading(() -> {
                    sorter.write(partition, output);
                    output.finish();
                    guard.deliveredUpTo(partition + 1);
                });
            }
        });
    }

    private PartitionSorter sorterFor(int worker) {
        Partitioning.Layout layout = partitions.layout();
        return new PartitionSorter(
                region, partitions, layout.scratchOf(worker), layout.scratchOf(usesScratch ? worker + 1 : worker));
    }
}
