package dev.sortie.engine;

import dev.sortie.engine.sort.TopN;
import dev.sortie.record.format.Block;
import dev.sortie.record.format.BlockSource;
import dev.sortie.record.frame.Frame;
import dev.sortie.record.reader.InputStats;
import dev.sortie.record.reader.KeyExtractor;
import dev.sortie.runtime.error.ProblemException;
import dev.sortie.runtime.memory.MemoryReservation;
import dev.sortie.runtime.memory.NativeBuffer;
import dev.sortie.runtime.memory.Swar;
import dev.sortie.runtime.thread.OrderedPipeline;
import java.io.IOException;
import java.util.function.Supplier;

/** A lane that takes a block of input, makes frames of its records, and appends them to the sort in its turn. */
final class RecordEncoder implements OrderedPipeline.Worker, AutoCloseable {
    /** A long record is also a frame, of up to three times its size, here and in the batch. */
    private static final int COPIES = InputReader.HEAP_COPIES + 6;

    private final ExternalSort sort;
    private final BlockSource source;
    private final OrderedPipeline.Ticket turn;
    private final MemoryReservation reservation;
    private final long firstPosition;
    private final Block block;
    private final int blockSize;
    private final NativeBuffer frames;
    private final int usualCapacity;
    private final Supplier<KeyExtractor> extractors;
    private KeyExtractor extractor;
    private int length;
    private int count;

    RecordEncoder(
            ExternalSort sort,
            BlockSource source,
            Supplier<KeyExtractor> extractors,
            long firstPosition,
            int blockSize,
            OrderedPipeline.Ticket turn) {
        this.sort = sort;
        this.source = source;
        this.turn = turn;
        this.reservation = sort.reservation();
        this.firstPosition = firstPosition;
        this.blockSize = blockSize;
        this.extractors = extractors;
        this.extractor = extractors.get();
        reservation.reserveHeap(blockSize);
        this.block = new Block(blockSize, this::payForGrowth);
        this.usualCapacity = 2 * blockSize + 256;
        this.frames = reservation.growable(Math.max(usualCapacity, sort.largestFrame()));
        frames.resize(usualCapacity);
    }

    private void payForGrowth(long bytes) {
        if (bytes > 0) {
            turn.await();
            sort.makeRoom(COPIES * bytes);
        }
        reservation.reserveHeap(InputReader.HEAP_COPIES * bytes);
    }

    @Override
    public boolean claim() throws IOException {
        try {
            return source.next(block);
        } catch (ProblemException e) {
            throw located(e);
        }
    }

    @Override
    public void work() throws IOException {
        InputStats inputStats;
        try {
            inputStats = frameBlock();
        } catch (ProblemException e) {
            throw located(e);
        }
        append();
        sort.countBlock(inputStats, extractor.lines(), firstPosition + block.offset() + block.length());
        if (block.capacity() > blockSize || frames.size() > usualCapacity) {
            block.shrink();
            frames.resize(usualCapacity);
            extractor = extractors.get();
        }
    }

    private InputStats frameBlock() throws IOException {
        KeyExtractor records = extractor;
        TopN top = sort.top();
        long total = 0;
        long bytes = 0;
        records.begin(block);
        while (records.next()) {
            total++;
            bytes += records.recordLength();
            if (top == null || top.admits(records.keyBytes(), records.keyStart(), records.keyLength())) {
                frame(records);
            }
        }
        return new InputStats(total, bytes, records.invalidRecords(), records.keysFound());
    }

    private void frame(KeyExtractor record) throws IOException {
        int storedKey = record.recordIsKey() ? 0 : record.keyLength();
        int size = Frame.HEADER + storedKey + record.recordLength();
        if (size > usualCapacity - length) {
            append();
            if (size > frames.size()) {
                sort.makeRoom(2L * size);
                frames.resize(size);
            }
        }
        long position = firstPosition + block.offset() + record.recordStart();
        Frame.putHeader(frames, length, size, record.keyLength(), record.recordIsKey(), position);
        if (storedKey > 0) {
            putKey(record.keyBytes(), storedKey);
        }
        frames.put(length + Frame.HEADER + storedKey, block.bytes(), record.recordStart(), record.recordLength());
        length += size;
        count++;
    }

    /** Most keys are short, and two stores beat a call to copy. What they put past the key, the record overwrites. */
    private void putKey(byte[] key, int keyLength) {
        long at = (long) length + Frame.HEADER;
        if (keyLength <= 2 * Long.BYTES) {
            frames.putLong(at, Swar.get(key, 0));
            frames.putLong(at + Long.BYTES, Swar.get(key, Long.BYTES));
        } else {
            frames.put(at, key, 0, keyLength);
        }
    }

    private void append() throws IOException {
        sort.prepareRoom();
        turn.await();
        if (count > 0) {
            sort.append(frames, length, count);
        }
        length = 0;
        count = 0;
    }

    /** A line in this block can be told in the input once all blocks before it have been counted. */
    private ProblemException located(ProblemException fault) {
        turn.await();
        return fault.afterLines(block.linesBefore().orElse(sort.linesRead()));
    }

    @Override
    public void close() {
        frames.close();
        block.shrink();
        reservation.reserveHeap(-blockSize);
    }
}
