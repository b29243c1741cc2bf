package dev.sortie.engine;

import dev.sortie.engine.limit.LimitSpec;
import dev.sortie.record.format.Block;
import dev.sortie.record.reader.InputStats;
import dev.sortie.record.reader.KeyExtractor;
import dev.sortie.record.reader.PreviousKey;
import dev.sortie.runtime.error.ProblemException;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Checks whether an input is already sorted, in one pass and with one block of memory. */
public final class OrderCheck {
    private final RecordInput input;
    private final int blockSize;
    private final KeyExtractor records;
    private final LimitSpec limitSpec;
    private final PreviousKey previous = new PreviousKey();

    /** The number of records in the current group. */
    private long members;

    private InputStats inputStats = InputStats.NONE;

    /** The first record out of order. If {@code repeats}, it is only one too many for its group under {@code unique}. */
    public record Disorder(long line, boolean repeats) {}

    public OrderCheck(EngineSettings settings, RecordInput input, LimitSpec limitSpec) {
        this.input = input;
        this.blockSize = settings.chunkSize();
        this.records = new KeyExtractor(input.layout(), settings.maxRecordSize());
        this.limitSpec = limitSpec;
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
            if (records.isDropped()) {
                continue;
            }
            boolean outOfOrder = previous.follows(records);
            members = limitSpec.isUnique() && previous.hasGroupOf(records) ? members + 1 : 1;
            if (outOfOrder || members > limitSpec.perGroup()) {
                return new Disorder(linesBefore + records.line(), !outOfOrder);
            }
            previous.set(records);
        }
        previous.detach();
        inputStats = inputStats.plus(new InputStats(count, 0, records.invalidRecords(), records.keysFound()));
        return null;
    }
}
