package dev.sortie.job.output;

import static java.util.Objects.requireNonNull;

import dev.sortie.record.format.Block;
import dev.sortie.record.format.Header;
import dev.sortie.record.format.Layout;
import dev.sortie.record.format.OnInvalid;
import dev.sortie.record.format.RecordScanner;
import dev.sortie.record.frame.Frame;
import dev.sortie.record.key.Field;
import dev.sortie.record.key.SortKey;
import dev.sortie.record.key.Value;
import dev.sortie.record.reader.KeyExtractor;
import dev.sortie.record.reader.Scanners;
import dev.sortie.runtime.memory.NativeBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the keys' values back from a sorted record. A frame has only their encodings, which cannot be reversed. */
final class KeyValues {
    private final Layout layout;
    private final RecordScanner scanner;

    KeyValues(Layout layout) {
        this.layout = layout;
        List<Field> fields =
                layout.orderKeys().stream().map(key -> key.spec().field()).toList();
        this.scanner = Scanners.forFields(
                layout.dialect().withoutComments(), Header.of(layout.header().names()), fields);
    }

    /** A copy of a frame's record, or null if the record is invalid and so has no values. */
    @Nullable
    Block recordOf(NativeBuffer region, long frame) {
        if (layout.invalid() == OnInvalid.LAST && isInvalid(region, frame)) {
            return null;
        }
        int length = Frame.recordLength(region, frame);
        Block block = new Block(length, _ -> {});
        region.view(frame + Frame.recordOffset(region, frame), length).get(block.bytes(), 0, length);
        // The record may come from a file with other line ends than the first.
        block.bytes()[length - 1] = layout.dialect().terminator();
        block.filled(0, length);
        return block;
    }

    private static boolean isInvalid(NativeBuffer region, long frame) {
        return Frame.recordOffset(region, frame) > Frame.HEADER
                && region.getByte(frame + Frame.HEADER) == (byte) SortKey.INVALID;
    }

    /** The text of each key's value, or null for a key that has none. */
    List<@Nullable String> textsOf(@Nullable Block record) {
        List<@Nullable String> texts = new ArrayList<>();
        boolean found = scan(record);
        for (int key = 0; key < layout.orderKeys().size(); key++) {
            Value value = found ? valueOf(key) : new Value();
            boolean hasText = value.kind() == Value.Kind.TEXT || value.kind() == Value.Kind.LITERAL;
            boolean raw = value.kind() == Value.Kind.TEXT;
            texts.add(
                    !hasText
                            ? null
                            : raw ? layout.dialect().decode(value.bytes(), value.from(), value.to()) : value.text());
        }
        return texts;
    }

    /** The encoding of the first key alone, with which the record's whole key starts. */
    byte[] firstEncodingOf(@Nullable Block record) {
        if (!scan(record)) {
            return new byte[] {(byte) SortKey.INVALID};
        }
        KeyExtractor extractor = new KeyExtractor(layout.withFirstKeyOnly(), Integer.MAX_VALUE / 4);
        extractor.begin(requireNonNull(record));
        extractor.next();
        return Arrays.copyOf(extractor.keyBytes(), extractor.keyLength());
    }

    private boolean scan(@Nullable Block record) {
        if (record != null) {
            scanner.begin(record);
        }
        return record != null && scanner.next() && scanner.error == null;
    }

    private Value valueOf(int key) {
        Value value = scanner.values[key];
        if (layout.orderKeys().get(key).spec().field().isWholeRecord()) {
            scanner.pointAtWholeRecord(value);
        }
        return value;
    }
}
