package dev.sortie.engine;

import dev.sortie.record.format.Block;
import dev.sortie.record.reader.InputStats;
import dev.sortie.record.reader.KeyExtractor;
import dev.sortie.runtime.error.ProblemException;
import java.io.IOException;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Checks whether an input is already sorted, in one pass and with one block of memory. */
public final class OrderCheck {
    private final RecordInput input;
    private final int blockSize;
    private final KeyExtractor records;
    private final boolean unique;
    private byte[] previous = new byte[256];
    private int previousLength;
    private InputStats inputStats = InputStats.NONE;

    /** The first record out of order. If {@code repeats}, it only duplicates the previous one under {@code unique}. */
    public record Disorder(long line, boolean repeats) {}

    public OrderCheck(EngineSettings settings, RecordInput input) {
        this.input = input;
        this.blockSize = settings.chunkSize();
        this.records = new KeyExtractor(input.layout(), settings.maxRecordSize());
        this.unique = input.layout().uniqueKeys() > 0;
    }

    /** Reads until the first record that is out of order. Throws for any input that a sort would reject. */
    public Optional<Disorder> run() throws IOException {
        Block block = new Block(blockSize, input.reservation()::reserveHeap);
        long lines = input.layout().header().lines();
        try {
            for (; input.blocks().next(block); lines += records.lines()) {
                Disorder found = check(block, lines);
                if (found != null) {
                    return Optional.of(found);
                }
            }
        } catch (ProblemException e) {
            throw e.afterLines(lines);
        }
        inputStats.checkFieldsFound(input.layout());
        return Optional.empty();
    }

    private @Nullable Disorder check(Block block, long linesBefore) {
        long count = 0;
        for (records.begin(block); records.next(); count++) {
            byte[] key = records.keyBytes();
            int from = records.keyStart();
            int length = records.keyLength();
            boolean outOfOrder = Arrays.compareUnsigned(previous, 0, previousLength, key, from, from + length) > 0;
            if (outOfOrder || (unique && inputStats.records() + count > 0 && isInPreviousGroup())) {
                return new Disorder(linesBefore + records.line(), !outOfOrder);
            }
            previous = previous.length < length ? new byte[length] : previous;
            System.arraycopy(key, from, previous, 0, length);
            previousLength = length;
        }
        inputStats = inputStats.plus(new InputStats(count, 0, records.invalidRecords(), records.keysFound()));
        return null;
    }

    /** Comparing prefixes suffices, as no encoded key is a prefix of another, unless the key is the whole record. */
    private boolean isInPreviousGroup() {
        int length = records.groupLength();
        int from = records.keyStart();
        return (records.recordIsKey() ? length == previousLength : length > 0 && length <= previousLength)
                && Arrays.equals(previous, 0, length, records.keyBytes(), from, from + length);
    }
}
