package dev.sortie.record.inference;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sortie.record.key.InstantEncoder;
import dev.sortie.record.key.KeyBuffer;
import dev.sortie.record.key.KeyType;
import dev.sortie.record.key.NumberType;
import dev.sortie.record.key.Value;
import dev.sortie.record.value.NumberSyntax;
import dev.sortie.record.value.UnsupportedNumbers;
import java.util.Arrays;
import java.util.List;

/** A sampled value, stripped of surrounding spaces, on which candidate types are tried. */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record SampleValue(String text, byte[] bytes, KeyBuffer scratch) {

    static SampleValue of(Value value, KeyBuffer scratch) {
        String whole = value.text();
        String text = whole.strip();
        byte[] bytes =
                text.equals(whole) ? Arrays.copyOfRange(value.bytes(), value.from(), value.to()) : text.getBytes(UTF_8);
        return new SampleValue(text, bytes, scratch);
    }

    /** This value with the digits and signs of other scripts replaced by ASCII. */
    SampleValue inAscii() {
        String ascii = UnsupportedNumbers.inAscii(text);
        return new SampleValue(ascii, ascii.getBytes(UTF_8), scratch);
    }

    boolean isRfc3339() {
        scratch.reset(Integer.MAX_VALUE);
        return InstantEncoder.encodeRfc3339(bytes, 0, bytes.length, scratch);
    }

    boolean fits(KeyType type) {
        scratch.reset(Integer.MAX_VALUE);
        return type.encode(bytes, 0, bytes.length, scratch);
    }

    boolean fitsAny(List<KeyType> types) {
        return types.stream().anyMatch(this::fits);
    }

    /** Whether it is a number under either decimal mark, with whatever unit it shows. */
    boolean isNumber() {
        return fits(NumberType.PLAIN) || fitsAny(numberTypes(unit()));
    }

    /** The number type with this unit for each decimal mark, the point first. */
    static List<KeyType> numberTypes(String unit) {
        return List.of(new NumberType(NumberType.Mark.POINT, unit), new NumberType(NumberType.Mark.COMMA, unit));
    }

    /** The unit that this value has if it is a number; empty if none. */
    String unit() {
        if (fits(NumberType.PLAIN)) {
            return "";
        }
        return text.contains("\uFFFD") ? NumberSyntax.oneByteUnitOf(bytes) : NumberSyntax.unitOf(text);
    }
}
