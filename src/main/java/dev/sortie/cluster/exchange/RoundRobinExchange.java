package dev.sortie.cluster.exchange;

import dev.sortie.cluster.membership.ReplicaStatus;
import dev.sortie.engine.RecordInput;
import dev.sortie.record.format.Block;
import dev.sortie.record.format.BlockSource;
import dev.sortie.record.frame.Frame;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Distributes an input's blocks: each goes to the replica that has been assigned the fewest bytes and has room. {@link
 * #next} returns this replica's blocks, and sends the others to their workers as a side effect.
 */
final class RoundRobinExchange implements BlockSource {
    /** About what a run takes for each record beside its bytes: the frame's header, and a key. */
    private static final int RECORD_OVERHEAD = 2 * Frame.HEADER;

    private final RecordInput input;
    private final List<RemoteTask> tasks;
    private final LongConsumer progress;
    private final List<Share> shares = new ArrayList<>();
    private long lines;

    private static final class Share {
        /** Null for this replica's own. */
        final @Nullable RemoteTask task;

        final long capacity;
        long assigned;

        /** Only {@code room / copies} is assigned, as the replica must also store copies of the others' runs. */
        Share(@Nullable RemoteTask task, ReplicaStatus replica, int copies) {
            this.task = task;
            this.capacity = replica.isFull() ? 0 : replica.room() / copies;
        }
    }

    RoundRobinExchange(
            RecordInput input, ReplicaStatus own, List<RemoteTask> tasks, int copies, LongConsumer progress) {
        this.input = input;
        this.tasks = tasks;
        this.progress = progress;
        this.lines = input.layout().header().lines();
        shares.add(new Share(null, own, copies));
        tasks.forEach(task -> shares.add(new Share(task, task.worker.status(), copies)));
    }

    @Override
    public boolean next(Block block) throws IOException {
        while (true) {
            block.follows(lines);
            if (!input.blocks().next(block)) {
                tasks.forEach(RemoteTask::endInput);
                return false;
            }
            int blockLines = input.layout().dialect().linesIn(block);
            lines += blockLines;
            progress.accept(blockLines);
            long size = block.length() + (long) RECORD_OVERHEAD * blockLines;
            Share chosen = choose(size);
            chosen.assigned += size;
            if (chosen.task == null) {
                return true;
            }
            chosen.task.send(block);
        }
    }

    /** Sizes are estimates, so if no replica seems to have room, the relatively least full one is tried anyway. */
    private Share choose(long size) {
        return shares.stream()
                .filter(share -> share.assigned + size <= share.capacity)
                .min(Comparator.comparingLong(share -> share.assigned))
                .orElseGet(() -> Collections.min(
                        shares, Comparator.comparingDouble(share -> (share.assigned + size) / (share.capacity + 1.0))));
    }
}
