package dev.sortie.engine.run;

import static java.util.Objects.requireNonNull;

import dev.sortie.engine.storage.Storage;
import dev.sortie.record.frame.Frame;
import dev.sortie.record.frame.FrameSource;
import dev.sortie.record.frame.SortPosition;
import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.memory.NativeBuffer;
import java.nio.ByteBuffer;
import java.util.function.IntPredicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads a run, verifying each block's checksum before returning any of its bytes. Not thread-safe. */
public final class RunReader implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(RunReader.class);
    private static final int ENTRIES_PER_PAGE = 32;

    private final Run run;
    private final Storage.FileReader file;
    private final ByteBuffer page = ByteBuffer.allocate(ENTRIES_PER_PAGE * IndexEntry.SIZE);
    private int pageNumber = -1;
    private boolean searched;

    public RunReader(Storage storage, Run run) {
        this.run = run;
        this.file = storage.reopen(run.id());
        try {
            ByteBuffer signature = ByteBuffer.allocate(Run.HEADER);
            check(file.size() == run.fileSize());
            file.read(signature, 0);
            check(signature.getLong(0) == run.signature());
        } catch (RuntimeException e) {
            file.close();
            throw e;
        }
    }

    public FrameSource frames(RunOffset from, RunOffset to) {
        return new SliceSource(from.offset(), to.offset());
    }

    /** Reads the block with the zero-based {@code record} into {@code room}, and returns its frame's offset there. */
    public long readFrame(long record, NativeBuffer room) {
        int block = firstBlock(0, run.blocks(), each -> start(each + 1).records() > record);
        readBlocks(block, block + 1, room, 0);
        long frame = 0;
        for (long skipped = start(block).records(); skipped < record; skipped++) {
            frame += Frame.size(room, frame);
        }
        return frame;
    }

    /** The offset of the first frame {@code >= position}, which must lie between {@code from} and {@code to}. */
    public RunOffset locate(SortPosition position, RunOffset from, RunOffset to, NativeBuffer room) {
        if (from.equals(to)) {
            return from;
        }
        searched = true;
        int first = blockAt(from.offset());
        int end = blockAt(to.offset() - 1) + 1;
        IntPredicate isBeyond = block -> !startsBefore(block, position, room);
        // The end of a short range of keys mostly lies in the block of its start.
        int beyond = first + 1 == end || isBeyond.test(first + 1) ? first + 1 : firstBlock(first + 2, end, isBeyond);
        int length = readBlocks(beyond - 1, beyond, room, 0);
        RunOffset blockStart = start(beyond - 1);
        long frame = Math.max(0, from.offset() - blockStart.offset());
        while (frame < length && position.follows(room, frame)) {
            frame += Frame.size(room, frame);
        }
        return blockStart.plus(RunOffset.measure(room, 0, frame));
    }

    /** Reads the block only if the key in the index does not tell. */
    private boolean startsBefore(int block, SortPosition position, NativeBuffer room) {
        byte[] firstKey = entry(block).firstKey();
        int order = firstKey == null ? 0 : KeyPrefix.compare(firstKey, position);
        if (order != 0) {
            return order < 0;
        }
        readBlocks(block, block + 1, room, 0);
        return position.follows(room, 0);
    }

    private int blockAt(long offset) {
        if (offset == 0 || offset == run.end().offset() - 1) {
            return offset == 0 ? 0 : run.blocks() - 1;
        }
        return firstBlock(0, run.blocks(), each -> start(each + 1).offset() > offset);
    }

    /** Binary search: the first block in {@code [from, to)} that passes the monotonic test, or {@code to}. */
    private static int firstBlock(int from, int to, IntPredicate test) {
        int low = from;
        for (int high = to; low < high; ) {
            int middle = (low + high) >>> 1;
            if (test.test(middle)) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return low;
    }

    private int readBlocks(int from, int to, NativeBuffer into, long at) {
        long base = start(from).offset();
        int length = (int) (start(to).offset() - base);
        file.read(into.view(at, length), Run.HEADER + base);
        long offset = base;
        for (int block = from; block < to; block++) {
            IndexEntry entry = entry(block);
            ByteBuffer bytes = into.view(at + offset - base, (int) (entry.end().offset() - offset));
            check(IndexEntry.checksumOf(bytes) == entry.checksum());
            offset = entry.end().offset();
        }
        if (run.positionShift() != 0) {
            for (long frame = at; frame < at + length; frame += Frame.size(into, frame)) {
                Frame.putPosition(into, frame, Frame.position(into, frame) + run.positionShift());
            }
        }
        return length;
    }

    private RunOffset start(int block) {
        return block == 0 ? RunOffset.START : entry(block - 1).end();
    }

    private IndexEntry entry(int block) {
        if (block / ENTRIES_PER_PAGE != pageNumber) {
            int first = block - block % ENTRIES_PER_PAGE;
            pageNumber = -1;
            page.clear().limit(Math.min(ENTRIES_PER_PAGE, run.blocks() - first) * run.entrySize());
            file.read(page, Run.HEADER + run.end().offset() + (long) first * run.entrySize());
            pageNumber = block / ENTRIES_PER_PAGE;
        }
        IndexEntry entry = IndexEntry.readFrom(page.position(block % ENTRIES_PER_PAGE * run.entrySize()), run, block);
        check(entry != null);
        return requireNonNull(entry);
    }

    private void check(boolean intact) {
        if (!intact) {
            LOG.error("The run {} is damaged", run.id());
            file.markDamaged();
            throw ErrorCode.DATA_DAMAGED.because(
                    "Stored data is damaged, so the result cannot be given. Send the input again.");
        }
    }

    /** Lookups come in numbers, so a file that has been searched stays open. */
    @Override
    public void close() {
        if (searched) {
            file.leaveOpen();
        } else {
            file.close();
        }
    }

    private final class SliceSource implements FrameSource {
        private final long end;
        private long offset;
        private int block = -1;

        SliceSource(long from, long to) {
            this.offset = from;
            this.end = to;
        }

        @Override
        public int largestBlock() {
            return run.largestBlock();
        }

        @Override
        public int read(NativeBuffer into, long at, int room) {
            if (offset == end) {
                return -1;
            }
            block = block < 0 ? blockAt(offset) : block;
            long base = start(block).offset();
            int beyond = block;
            while (start(beyond).offset() < end && start(beyond + 1).offset() - base <= room) {
                beyond++;
            }
            if (beyond == block) {
                return 0;
            }
            int length = (int) (Math.min(end, base + readBlocks(block, beyond, into, at)) - offset);
            if (offset > base) {
                into.put(at, into, at + offset - base, length);
            }
            block = beyond;
            offset += length;
            return length;
        }
    }
}
