package dev.sortie.record.reader;

import dev.sortie.record.format.Block;
import dev.sortie.record.format.Dialect;
import dev.sortie.record.format.Layout;
import dev.sortie.record.format.OnInvalid;
import dev.sortie.record.format.RecordScanner;
import dev.sortie.record.key.Field;
import dev.sortie.record.key.KeyBuffer;
import dev.sortie.record.key.Shuffle;
import dev.sortie.record.key.SortKey;
import dev.sortie.record.key.TextType;
import dev.sortie.record.key.Value;
import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.ErrorKind;
import dev.sortie.runtime.error.ProblemException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Encodes the sort key of each record in a block, without allocating. Each thread has its own.
 *
 * <p>With {@code unique}, a key ends with a four-byte group length: the number of leading key bytes that {@code unique}
 * compares, or 0 if the record is never dropped. Equal keys have equal group lengths, so this does not affect the order.
 * Keys that only group are cut off later, so with those the length is negated in place of 0.
 */
public final class KeyExtractor {
    /** Limits how much collation or repeated fields may expand a record; see {@link #maxKeyLength}. */
    private static final int MAX_KEY_EXPANSION = 4;

    private static final int KEY_ALLOWANCE = 64 << 10;

    private final RecordScanner scanner;
    private final SortKey[] keys;
    private final boolean[] wholeRecord;

    /** The dialect, if values must be converted to UTF-8; otherwise null. */
    private final @Nullable Dialect decoding;

    private final int uniqueKeys;
    private final boolean groupsOnly;
    private final OnInvalid onInvalid;

    /** The index of the key that is a {@link Shuffle}, or -1. */
    private final int shuffleKey;

    private final int maxRecordSize;
    private final boolean recordIsKey;
    private final KeyBuffer key = new KeyBuffer();

    private long keysFound;
    private long invalidRecords;
    private int groupLength;

    /** The number of records in this block so far, and that of the last invalid one among them. */
    private int records;

    private int lastInvalid;

    public KeyExtractor(Layout layout, int maxRecordSize) {
        List<Field> fields =
                layout.keys().stream().map(each -> each.spec().field()).toList();
        this.scanner = Scanners.forFields(layout.dialect(), layout.header(), fields);
        this.keys = layout.keys().toArray(SortKey[]::new);
        this.wholeRecord = new boolean[keys.length];
        for (int index = 0; index < keys.length; index++) {
            wholeRecord[index] = fields.get(index).isWholeRecord();
        }
        this.decoding = layout.dialect().charset() == null ? null : layout.dialect();
        this.uniqueKeys = layout.uniqueKeys();
        this.groupsOnly = layout.groupOnlyKeys() > 0;
        this.onInvalid = layout.invalid();
        this.shuffleKey = layout.shuffle() == null ? -1 : keys.length - 1;
        this.maxRecordSize = maxRecordSize;
        this.recordIsKey = layout.recordIsKey();
        this.keysFound = recordIsKey ? 1 : shuffleKey < 0 ? 0 : 1L << shuffleKey;
    }

    /** {@code min(4 * recordLength, 2 * maxRecordSize) + 64 KiB}. */
    public static int maxKeyLength(int recordLength, int maxRecordSize) {
        return (int) Math.min((long) MAX_KEY_EXPANSION * recordLength, 2L * maxRecordSize) + KEY_ALLOWANCE;
    }

    public void begin(Block block) {
        scanner.begin(block);
        invalidRecords = 0;
        records = 0;
        lastInvalid = 0;
    }

    /**
     * Moves to the block's next record.
     *
     * @throws ProblemException if the record is too long, or invalid under {@code invalid=fail}; its line is relative to the block
     */
    public boolean next() {
        if (!scanner.next()) {
            return false;
        }
        records++;
        if (recordLength() > maxRecordSize) {
            throw BlockReader.tooLarge(maxRecordSize, "").atLine(scanner.line());
        }
        if (scanner.error != null) {
            reject(ErrorCode.INVALID_RECORD.because(scanner.error).fixedBy("invalid", "last"));
        } else if (!recordIsKey) {
            try {
                encodeKeys();
            } catch (ProblemException e) {
                reject(e);
            }
        }
        return true;
    }

    private void encodeKeys() {
        key.reset(maxKeyLength(recordLength(), maxRecordSize));
        boolean grouped = true;
        int uniqueLength = 0;
        for (int index = 0; index < keys.length && index != shuffleKey; index++) {
            Value value = scanner.values[index];
            if (wholeRecord[index]) {
                scanner.pointAtWholeRecord(value);
            }
            if (value.kind() != Value.Kind.MISSING) {
                keysFound |= 1L << index;
            }
            if (decoding != null && !(keys[index].type() instanceof TextType)) {
                decoding.convertToUtf8(value);
            }
            boolean inGroup = index < uniqueKeys;
            boolean hasValue = keys[index].append(value, inGroup, key);
            if (inGroup) {
                grouped &= hasValue;
                uniqueLength = key.length();
            }
        }
        if (shuffleKey >= 0) {
            // The records before this block may not have been counted yet. See ShuffleKeys.
            key.put(records - 1, Shuffle.LENGTH);
        }
        endKey(grouped ? uniqueLength : groupsOnly ? -uniqueLength : 0);
        key.checkLimit();
    }

    private void reject(ProblemException error) {
        if (onInvalid == OnInvalid.FAIL || error.kind() != ErrorKind.BAD_DATA) {
            throw error.atLine(scanner.line());
        }
        invalidRecords++;
        lastInvalid = records;
        if (scanner.error == null) {
            for (int index = 0; index < keys.length; index++) {
                keysFound |= scanner.values[index].kind() == Value.Kind.MISSING ? 0 : 1L << index;
            }
        }
        key.reset(KEY_ALLOWANCE);
        key.put(SortKey.INVALID);
        endKey(0);
    }

    private void endKey(int length) {
        groupLength = length;
        if (uniqueKeys > 0) {
            key.put(groupLength, Integer.BYTES);
        }
    }

    /** Whether the record is invalid, and so is left out under {@code invalid=drop}. */
    public boolean isDropped() {
        return lastInvalid == records && onInvalid == OnInvalid.DROP;
    }

    public int recordStart() {
        return scanner.start;
    }

    /** Includes the line end. */
    public int recordLength() {
        return scanner.end - scanner.start;
    }

    /** See {@link Layout#recordIsKey}. */
    public boolean recordIsKey() {
        return recordIsKey;
    }

    public byte[] keyBytes() {
        return recordIsKey ? scanner.bytes : key.bytes();
    }

    public int keyStart() {
        return recordIsKey ? scanner.start : 0;
    }

    public int keyLength() {
        return recordIsKey ? scanner.contentEnd - scanner.start : key.length();
    }

    /** The number of leading key bytes that {@code unique} compares; 0 if the record is never dropped. */
    public int groupLength() {
        return recordIsKey ? keyLength() : Math.max(0, groupLength);
    }

    /** Where in {@link #keyBytes} the keys of {@code by} start. */
    int orderStart() {
        return groupsOnly ? Math.abs(groupLength) : keyStart();
    }

    int orderEnd() {
        return keyStart() + keyLength() - (groupsOnly ? Integer.BYTES : 0);
    }

    /** The line on which the record starts, counted from 1 within the block. */
    public int line() {
        return scanner.line();
    }

    /** The number of lines scanned in this block so far. */
    public int lines() {
        return scanner.lines;
    }

    /** Bit i is set if any record so far had the field of key i. */
    public long keysFound() {
        return keysFound;
    }

    /** The number of invalid records in this block so far. */
    public long invalidRecords() {
        return invalidRecords;
    }
}
