package dev.sortie.record.reader;

import dev.sortie.record.format.Block;
import dev.sortie.record.format.BlockSource;
import dev.sortie.record.format.Layout;
import dev.sortie.record.frame.Frame;
import dev.sortie.record.frame.FrameCollector;
import dev.sortie.runtime.error.ProblemException;
import dev.sortie.runtime.memory.MemoryReservation;
import dev.sortie.runtime.memory.NativeBuffer;
import dev.sortie.runtime.memory.Swar;
import dev.sortie.runtime.thread.OrderedPipeline;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;

/**
 * Encodes the records of an input as {@link Frame}s and passes them to a {@link FrameCollector}. Workers read blocks one
 * at a time, and count them in input order. They extract keys, build frames and append them in parallel.
 */
public final class RecordEncoder {
    /** A long record is on the heap up to four times: as read, unescaped, and twice in its keys. */
    private static final int HEAP_COPIES = 4;

    /** Its frame takes up to three times its size, once here and once in the collector. */
    private static final int TOTAL_COPIES = HEAP_COPIES + 2 * 3;

    /** A worker's {@link DuplicateFilter} takes up to this many times the size of a block. */
    private static final int BLOCKS_PER_FILTER = 6;

    private final MemoryReservation reservation;
    private final int blockSize;
    private final int maxRecordSize;
    private final FrameCollector collector;

    // Only the worker whose turn it is touches these four.
    private InputStats stats = InputStats.NONE;
    private long recordsRead;
    private long linesRead;
    private long endPosition;

    public RecordEncoder(MemoryReservation reservation, int blockSize, int maxRecordSize, FrameCollector collector) {
        this.reservation = reservation;
        this.blockSize = blockSize;
        this.maxRecordSize = maxRecordSize;
        this.collector = collector;
    }

    public static int maxFrameSize(int maxRecordSize) {
        return Frame.HEADER + KeyExtractor.maxKeyLength(maxRecordSize, maxRecordSize) + maxRecordSize;
    }

    /**
     * Encodes all of {@code source}. A frame's position is {@code firstPosition} plus its record's byte offset.
     *
     * @param file the input's zero-based number, on which a shuffle depends
     */
    public void encode(BlockSource source, Layout layout, int file, long firstPosition, int workerCount)
            throws IOException {
        recordsRead = 0;
        linesRead = layout.header().lines();
        endPosition = firstPosition;
        ShuffleKeys shuffle = ShuffleKeys.of(layout, file);
        PreviousKey lastKey = new PreviousKey();
        List<Worker> workers = new ArrayList<>();
        try {
            OrderedPipeline.run(workerCount, ticket -> {
                BlockOrder order = layout.presorted() ? new BlockOrder(layout, lastKey) : null;
                workers.add(new Worker(source, layout, firstPosition, shuffle, order, ticket));
                return workers.getLast();
            });
        } catch (UncheckedIOException e) {
            throw e.getCause();
        } finally {
            workers.forEach(Worker::close);
        }
    }

    /** The totals over all calls of {@link #encode}. */
    public InputStats stats() {
        return stats;
    }

    /** The number of lines in the last input, with those of its header. */
    public long lines() {
        return linesRead;
    }

    /** Sets {@link #endPosition}, before any input is encoded. */
    public void skipTo(long position) {
        endPosition = position;
    }

    /** A position greater than that of every frame so far. */
    public long endPosition() {
        return endPosition;
    }

    private final class Worker implements OrderedPipeline.Worker {
        private final BlockSource source;
        private final Layout layout;
        private final long firstPosition;
        private final @Nullable ShuffleKeys shuffle;
        private final @Nullable BlockOrder order;
        private final OrderedPipeline.Ticket ticket;
        private final int maxFrames = collector.maxFrames();
        private final int usualCapacity = 2 * blockSize + 256;
        private final Block block;
        private final NativeBuffer frames;
        private final FrameCollector.Appender appender;
        private KeyExtractor extractor;
        private FrameCollector.@Nullable KeyFilter filter;
        private @Nullable DuplicateFilter duplicates;
        private long blocks;
        private int length;
        private int count;

        Worker(
                BlockSource source,
                Layout layout,
                long firstPosition,
                @Nullable ShuffleKeys shuffle,
                @Nullable BlockOrder order,
                OrderedPipeline.Ticket ticket) {
            this.source = source;
            this.layout = layout;
            this.firstPosition = firstPosition;
            this.shuffle = shuffle;
            this.order = order;
            this.ticket = ticket;
            this.extractor = new KeyExtractor(layout, maxRecordSize);
            reservation.reserveHeap(blockSize);
            this.block = new Block(blockSize, this::reserveGrowth);
            this.frames = reservation.growable(Math.max(usualCapacity, maxFrameSize(maxRecordSize)));
            this.appender = collector.appenderFor(frames);
            frames.resize(usualCapacity);
        }

        /** A block grows only in its worker's turn, so at most one oversized record is in memory at a time. */
        private void reserveGrowth(long bytes) {
            if (bytes > 0) {
                ticket.await();
                Uncheck.run(() -> collector.makeRoom(TOTAL_COPIES * bytes));
            }
            reservation.reserveHeap(HEAP_COPIES * bytes);
        }

        @Override
        public boolean claim() throws IOException {
            filter = shuffle == null ? collector.filter() : null;
            try {
                return source.next(block);
            } catch (ProblemException e) {
                throw withInputLine(e);
            }
        }

        @Override
        public void work() throws IOException {
            InputStats blockStats;
            try {
                blockStats = encodeBlock();
            } catch (ProblemException e) {
                checkStartOfBlock();
                throw withInputLine(e);
            }
            checkStartOfBlock();
            long recordsBefore = count(blockStats);
            boolean oversized = block.capacity() > blockSize || frames.size() > usualCapacity;
            if (!oversized) {
                ticket.pass();
            }
            append(recordsBefore);
            collector.blockDone(blockStats.records(), blockStats.recordBytes());
            if (oversized) {
                block.shrink();
                frames.resize(usualCapacity);
                extractor = new KeyExtractor(layout, maxRecordSize);
            }
        }

        /** Adds the block to the totals, in its turn. Returns the number of records before it. */
        private long count(InputStats blockStats) {
            ticket.await();
            if (order != null) {
                order.endBlock();
            }
            recordsRead += blockStats.records();
            stats = stats.plus(blockStats);
            linesRead += extractor.lines();
            endPosition = firstPosition + block.offset() + block.length();
            return recordsRead - blockStats.records();
        }

        private void checkStartOfBlock() {
            if (order != null) {
                ticket.await();
                ProblemException error = order.errorAtStart();
                if (error != null) {
                    throw withInputLine(error);
                }
            }
        }

        private InputStats encodeBlock() throws IOException {
            KeyExtractor records = extractor;
            updateDuplicateFilter();
            long total = 0;
            long bytes = 0;
            records.begin(block);
            while (records.next()) {
                total++;
                bytes += records.recordLength();
                if (records.isDropped()) {
                    continue;
                }
                if (order != null) {
                    order.check(records);
                }
                if (filter == null || filter.admits(records.keyBytes(), records.keyStart(), records.keyLength())) {
                    encodeRecord(records);
                }
            }
            return new InputStats(total, bytes, records.invalidRecords(), records.keysFound());
        }

        /** It starts with the second block, as a small input would not repay it, and only if memory is to spare. */
        private void updateDuplicateFilter() {
            long size = Long.highestOneBit(Math.max(DuplicateFilter.SLOT, (long) BLOCKS_PER_FILTER * blockSize));
            if (++blocks == 2 && shuffle == null && collector.keepsOnlyFirst() && reservation.canAfford(8 * size)) {
                duplicates = new DuplicateFilter(reservation.allocate(size));
            } else if (duplicates != null && (duplicates.hasGivenUp() || reservation.isRevokeRequested())) {
                duplicates.close();
                duplicates = null;
            }
        }

        private void encodeRecord(KeyExtractor record) throws IOException {
            int storedKey = record.recordIsKey() ? 0 : record.keyLength();
            int size = Frame.HEADER + storedKey + record.recordLength();
            if (size > usualCapacity - length || count == maxFrames) {
                makeRoomForFrame(size);
            }
            long position = firstPosition + block.offset() + record.recordStart();
            Frame.putHeader(frames, length, size, record.keyLength(), record.recordIsKey(), position);
            if (storedKey > 0) {
                putKey(record.keyBytes(), storedKey);
            }
            frames.append(
                    length + Frame.HEADER + storedKey, block.bytes(), record.recordStart(), record.recordLength());
            length += size;
            count++;
        }

        /** Only a shuffle, whose keys depend on the records before, and an oversized frame have to wait for the turn. */
        private void makeRoomForFrame(int size) throws IOException {
            if (shuffle != null || size > frames.size()) {
                ticket.await();
            }
            append(shuffle == null ? 0 : recordsRead);
            if (size > frames.size()) {
                collector.makeRoom(2L * size);
                frames.resize(size);
            }
        }

        /** Two stores are faster than a copy for keys of up to 16 bytes. The record overwrites any excess. */
        private void putKey(byte[] key, int keyLength) {
            long at = (long) length + Frame.HEADER;
            if (keyLength <= 2 * Long.BYTES) {
                frames.putLong(at, Swar.get(key, 0));
                frames.putLong(at + Long.BYTES, Swar.get(key, Long.BYTES));
            } else if (keyLength + NativeBuffer.STEP <= key.length) {
                frames.append(at, key, 0, keyLength);
            } else {
                frames.put(at, key, 0, keyLength);
            }
        }

        private void append(long recordsBefore) throws IOException {
            if (shuffle != null) {
                shuffle.assign(frames, length, recordsBefore);
            }
            if (duplicates != null) {
                length = duplicates.apply(frames, length);
                count = duplicates.keptCount();
            }
            if (count > 0) {
                appender.append(length, count);
            }
            length = 0;
            count = 0;
        }

        /** Converts a line number in the block to one in the input, once all earlier blocks have been counted. */
        private ProblemException withInputLine(ProblemException error) {
            ticket.await();
            return error.afterLines(block.linesBefore().orElse(linesRead));
        }

        void close() {
            if (duplicates != null) {
                duplicates.close();
            }
            frames.close();
            block.shrink();
            reservation.reserveHeap(-blockSize);
        }
    }
}
