package dev.sortie.engine.run;

import static java.util.Objects.requireNonNull;

import dev.sortie.engine.storage.FileKind;
import dev.sortie.engine.storage.Storage;
import dev.sortie.record.frame.Frame;
import dev.sortie.runtime.memory.NativeBuffer;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.zip.CRC32C;

/** Writes sorted frames as a run. Closing the writer before {@link #finish} deletes the file. */
public final class RunWriter implements AutoCloseable {
    /** A huge run gets larger blocks, so that its index, which stays in memory until the end, is a few megabytes. */
    private static final int MAX_BLOCKS = 1 << 15;

    private final Storage storage;
    private final UUID id = UUID.randomUUID();
    private final Storage.FileWriter file;
    private final long blockSize;
    private final List<IndexEntry> index = new ArrayList<>();
    private RunOffset end = RunOffset.START;
    private int largestBlock;
    private boolean finished;

    /** The checksum of the block being filled, which may take frames from several calls. */
    private final CRC32C checksum = new CRC32C();

    private long blockStart;
    private byte[] firstKeyOfBlock = {};
    private byte[] lastKey = {};

    public RunWriter(Storage storage, int blockSize, long expectedBytes) {
        this.storage = storage;
        this.blockSize = Math.max(blockSize, expectedBytes / MAX_BLOCKS);
        this.file = storage.create(FileKind.RUN, id);
    }

    /** Appends whole frames. A block ends before the frame that would overfill it. */
    public void append(NativeBuffer frames, long from, int length) {
        if (end.offset() == 0) {
            file.write(ByteBuffer.allocate(Run.HEADER).putLong(0, Run.SIGNATURE));
        }
        for (long at = from, to = from + length; at < to; ) {
            long filled = end.offset() - blockStart;
            if (filled == 0) {
                firstKeyOfBlock = KeyPrefix.bytesOf(frames, at);
            }
            long room = filled == 0 ? Math.max(blockSize, Frame.size(frames, at)) : blockSize - filled;
            RunOffset taken = RunOffset.measure(frames, at, Math.min(to, at + room));
            checksum.update(frames.view(at, (int) taken.offset()));
            end = end.plus(taken);
            if (at + taken.offset() < to) {
                endBlock();
            } else {
                lastKey = KeyPrefix.bytesOf(frames, lastFrame(frames, at, to));
            }
            at += taken.offset();
        }
        file.write(frames.view(from, length));
    }

    private static long lastFrame(NativeBuffer frames, long from, long to) {
        long frame = from;
        while (frame + Frame.size(frames, frame) < to) {
            frame += Frame.size(frames, frame);
        }
        return frame;
    }

    public boolean isEmpty() {
        return end.records() == 0;
    }

    private void endBlock() {
        index.add(new IndexEntry(end, (int) checksum.getValue(), firstKeyOfBlock));
        largestBlock = Math.max(largestBlock, (int) (end.offset() - blockStart));
        blockStart = end.offset();
        checksum.reset();
    }

    /** Writes the index and closes the file, without syncing it. The run must have at least one frame. */
    public Run finish() {
        endBlock();
        ByteBuffer entries = ByteBuffer.allocate(Math.min(index.size(), 1024) * IndexEntry.SIZE);
        for (int block = 0; block < index.size(); block++) {
            index.get(block).writeTo(entries, id, block);
            if (!entries.hasRemaining() || block == index.size() - 1) {
                file.write(entries.flip());
                entries.clear();
            }
        }
        file.close();
        finished = true;
        Run.Keys keys =
                new Run.Keys(KeyPrefix.of(requireNonNull(index.getFirst().firstKey())), KeyPrefix.of(lastKey));
        return new Run(id, end, index.size(), largestBlock, keys, 0);
    }

    @Override
    public void close() {
        if (!finished) {
            storage.delete(FileKind.RUN, id);
            file.close();
        }
    }
}
