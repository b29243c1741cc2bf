package dev.sortie.record.reader;

import dev.sortie.record.format.Block;
import dev.sortie.record.format.Dialect;
import dev.sortie.record.format.Format;
import dev.sortie.record.format.Layout;
import dev.sortie.record.format.RecordScanner;
import dev.sortie.record.key.Field;
import dev.sortie.record.key.KeyBuffer;
import dev.sortie.record.key.KeySpec;
import dev.sortie.record.key.SortKey;
import dev.sortie.record.key.TextType;
import dev.sortie.record.key.Value;
import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.ErrorKind;
import dev.sortie.runtime.error.ProblemException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns the records of a block into sort keys, one after another, making no objects. One to a thread.
 *
 * <p>Under {@code unique} a key ends with four more bytes: how many of its leading bytes make its group, or 0 if the
 * record is never to be dropped. Equal keys end alike, so the order is not changed.
 */
public final class KeyExtractor {
    /** Keys may take this many times their record's length, or twice the longest record's, and the allowance. */
    private static final int MOST_KEY_BYTES_PER_BYTE = 4;

    private static final int KEY_ALLOWANCE = 64 << 10;

    private final RecordScanner scanner;
    private final SortKey[] keys;
    private final boolean[] wholeRecord;

    /** Null unless the input is in another charset than UTF-8. */
    private final @Nullable Dialect decoding;

    private final int uniqueKeys;
    private final boolean keepInvalid;
    private final int maxRecordSize;
    private final boolean recordIsKey;
    private final KeyBuffer key = new KeyBuffer();

    private long keysFound;
    private long invalidRecords;
    private int groupLength;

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
        this.keepInvalid = layout.keepInvalid();
        this.maxRecordSize = maxRecordSize;
        Format format = layout.dialect().format();
        this.recordIsKey = keys.length == 1
                && keys[0].spec().equals(KeySpec.WHOLE_RECORD.withType(new TextType()))
                && (format == Format.TEXT || (format.isTable() && !keepInvalid));
        this.keysFound = recordIsKey ? 1 : 0;
    }

    /** The most bytes that the keys of a record of this length may take. */
    public static int longestKey(int recordLength, int maxRecordSize) {
        return (int) Math.min((long) MOST_KEY_BYTES_PER_BYTE * recordLength, 2L * maxRecordSize) + KEY_ALLOWANCE;
    }

    public void begin(Block block) {
        scanner.begin(block);
        invalidRecords = 0;
    }

    /**
     * Moves to the block's next record.
     *
     * @throws ProblemException for a record that fails the sort, with its line in the block
     */
    public boolean next() {
        if (!scanner.next()) {
            return false;
        }
        if (recordLength() > maxRecordSize) {
            throw BlockReader.tooLarge(maxRecordSize, "").atLine(scanner.line());
        }
        if (scanner.fault != null) {
            reject(ErrorCode.INVALID_RECORD.because(scanner.fault).fixedBy("invalid", "last"));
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
        key.reset(longestKey(recordLength(), maxRecordSize));
        boolean grouped = true;
        int uniqueLength = 0;
        for (int index = 0; index < keys.length; index++) {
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
        endKey(grouped ? uniqueLength : 0);
        key.checkLimit();
    }

    private void reject(ProblemException fault) {
        if (!keepInvalid || fault.kind() != ErrorKind.BAD_DATA) {
            throw fault.atLine(scanner.line());
        }
        invalidRecords++;
        if (scanner.fault == null) {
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

    public int recordStart() {
        return scanner.start;
    }

    /** With its line end. */
    public int recordLength() {
        return scanner.end - scanner.start;
    }

    /** Whether each key is simply its record's content, which then need not be stored twice. */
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

    /** Under {@code unique}: the leading key bytes that make its group, or 0 if it has none. */
    public int groupLength() {
        return recordIsKey ? keyLength() : groupLength;
    }

    /** The line in the block on which the record starts. */
    public int line() {
        return scanner.line();
    }

    /** The lines scanned in this block so far. */
    public int lines() {
        return scanner.lines;
    }

    /** A bit for each key whose field some record has had. */
    public long keysFound() {
        return keysFound;
    }

    /** The invalid records in this block so far. */
    public long invalidRecords() {
        return invalidRecords;
    }
}
