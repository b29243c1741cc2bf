package dev.sortie.engine.result;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.sortie.record.format.Block;
import dev.sortie.record.format.Layout;
import dev.sortie.record.key.KeyBuffer;
import dev.sortie.record.key.KeyRange;
import dev.sortie.record.key.NumberType;
import dev.sortie.record.key.SortKey;
import dev.sortie.record.key.TextType;
import dev.sortie.record.key.Value;
import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.Problem;
import dev.sortie.runtime.error.ProblemException;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Encodes the values of a {@link Lookup} as a record's keys would be.
 *
 * @param exists whether any key of the result lies in a range
 */
record LookupEncoder(Layout layout, Predicate<KeyRange> exists) {
    void checkCount(int values) {
        if (layout.shuffle() != null) {
            throw ErrorCode.INVALID_PARAMETER.because(
                    "A shuffled result has no keys to look up. Use offset and limit.");
        }
        int keys = layout.orderKeys().size();
        if (values > keys) {
            throw ErrorCode.INVALID_PARAMETER.because(
                    "key, with from or to, gives " + values + " values, but the result's order, "
                            + Problem.quote(layout.order()) + ", has only " + keys + (keys == 1 ? " key." : " keys."));
        }
    }

    /** Refuses what a record may hold but is surely a mistake as a bound: a word under an inferred type. */
    void checkBound(int firstKey, List<String> values) {

        for (int index = 0; index < values.size() && !layout.recordIsKey(); index++) {
            SortKey declared =
                    new SortKey(layout.orderKeys().get(firstKey + index).spec(), false);
            append(new byte[0], declared, values.get(index), false);
        }
    }

    /** The least key that is greater than those of all records with these first values; null if there is none. */
    byte @Nullable [] after(List<String> values, int keys) {
        byte[] prefix = encode(values, keys);
        // Unlike an encoding, one record can be a prefix of another.
        return layout.recordIsKey() && !values.isEmpty()
                ? Arrays.copyOf(prefix, prefix.length + 1)
                : KeyRange.after(prefix);
    }

    /** The least key of a record with these first values, in a lookup that names so many {@code keys}. */
    byte[] encode(List<String> values, int keys) {
        if (layout.recordIsKey()) {
            return values.isEmpty() ? new byte[0] : inCharset(values.getFirst());
        }
        byte[] prefix = {};
        for (int index = 0; index < values.size(); index++) {
            SortKey key = layout.orderKeys().get(index);
            // The last key stands for all its spellings. Before a further key, only the given one is in order.
            boolean asWritten =
                    index < keys - 1 && index + layout.groupOnlyKeys() < layout.uniqueKeys() && key.isAsWritten();
            prefix = append(prefix, key, values.get(index), asWritten);
        }
        return prefix;
    }

    private byte[] append(byte[] prefix, SortKey key, String text, boolean asWritten) {
        boolean isJson = layout.dialect().format().isJson();
        if (isJson && key.type() instanceof NumberType && isJsonNumber(text)) {
            byte[] asNumber = append(prefix, key, valueOf(Value.Kind.LITERAL, text.getBytes(UTF_8)), asWritten);
            // As written, the number 1 and the string "1" differ, and a query cannot say which it means.
            if (!asWritten || exists.test(KeyRange.startingWith(asNumber))) {
                return asNumber;
            }
        }
        boolean isCell = !isJson && !key.spec().field().isWholeRecord();
        String value = isCell ? text.replaceAll("\\A +| +\\z", "") : text;
        Value.Kind kind = isCell && value.isEmpty() ? Value.Kind.NULL : Value.Kind.TEXT;
        return append(
                prefix,
                key,
                valueOf(kind, key.type() instanceof TextType ? inCharset(value) : value.getBytes(UTF_8)),
                asWritten);
    }

    private static boolean isJsonNumber(String text) {
        return text.matches("-?[0-9]+(\\.[0-9]+)?([eE][-+]?[0-9]+)?");
    }

    private static byte[] append(byte[] prefix, SortKey key, Value value, boolean asWritten) {
        KeyBuffer encoded = new KeyBuffer();
        try {
            key.append(value, asWritten, encoded);
        } catch (ProblemException e) {
            throw ErrorCode.INVALID_PARAMETER.because("The key "
                    + Problem.quote(key.spec().toString()) + " cannot be looked up by " + Problem.quote(value.text())
                    + ", which is not " + key.type().expectationOf(value.text()) + ".");
        }
        return ByteBuffer.allocate(prefix.length + encoded.length())
                .put(prefix)
                .put(encoded.bytes(), 0, encoded.length())
                .array();
    }

    private static Value valueOf(Value.Kind kind, byte[] bytes) {
        Value value = new Value();
        value.set(kind, Arrays.copyOf(bytes, bytes.length + Block.PADDING), 0, bytes.length);
        return value;
    }

    /** Text is compared in the input's own bytes. */
    private byte[] inCharset(String text) {
        Charset charset = requireNonNullElse(layout.dialect().charset(), UTF_8);
        if (!charset.newEncoder().canEncode(text)) {
            throw ErrorCode.INVALID_PARAMETER.because(
                    Problem.quote(text) + " cannot be written in " + charset.name() + ", the result's charset.");
        }
        return text.getBytes(charset);
    }
}
