package dev.sortie.engine.run;

import static java.util.Objects.requireNonNull;

import dev.sortie.engine.storage.FileKind;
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
    private static final int ENTRIES_PER_PAGE = 64;

    private final Run run;
    private final Storage.FileReader file;
    private final ByteBuffer page = ByteBuffer.allocate(ENTRIES_PER_PAGE * IndexEntry.SIZE);
    private int pageNumber = -1;

    public RunReader(Storage storage, Run run) {
        this.run = run;
        this.file = storage.open(FileKind.RUN, run.id());
        try {
            ByteBuffer signature = ByteBuffer.allocate(Run.HEADER);
            check(file.size() == run.fileSize());
            file.read(signature, 0);
            check(signature.getLong(0) == Run.SIGNATURE);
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
        int first = blockAt(from.offset());
        int beyond = firstBlock(first + 1, blockAt(to.offset() - 1) + 1, each -> {
            readBlocks(each, each + 1, room, 0);
            return SortPosition.of(room, 0).compareTo(position) >= 0;
        });
        int length = readBlocks(beyond - 1, beyond, room, 0);
        RunOffset blockStart = start(beyond - 1);
        RunOffset found = blockStart;
        for (long frame = 0; frame < length; frame = found.offset() - blockStart.offset()) {
            if (found.offset() >= from.offset() && SortPosition.of(room, frame).compareTo(position) >= 0) {
                break;
            }
            found = found.plus(new RunOffset(1, Frame.recordLength(room, frame), Frame.size(room, frame)));
        }
        return found;
    }

    private int blockAt(long offset) {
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
        return length;
    }

    private RunOffset start(int block) {
        return block == 0 ? RunOffset.START : entry(block - 1).end();
    }

    private IndexEntry entry(int block) {
        if (block / ENTRIES_PER_PAGE != pageNumber) {
            int first = block - block % ENTRIES_PER_PAGE;
            pageNumber = -1;
            page.clear().limit(Math.min(ENTRIES_PER_PAGE, run.blocks() - first) * IndexEntry.SIZE);
            file.read(page, Run.HEADER + run.end().offset() + (long) first * IndexEntry.SIZE);
            pageNumber = block / ENTRIES_PER_PAGE;
        }
        IndexEntry entry =
                IndexEntry.readFrom(page.position(block % ENTRIES_PER_PAGE * IndexEntry.SIZE), run.id(), block);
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

    @Override
    public void close() {
        file.close();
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
