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

/** One of a key's first values, without the spaces around it, on which types are tried. */
final class SampleValue {
    final String text;
    private final byte[] bytes;
    private final KeyBuffer scratch;

    SampleValue(Value value, KeyBuffer scratch) {
        String whole = value.text();
        this.text = whole.strip();
        this.bytes =
                text.equals(whole) ? Arrays.copyOfRange(value.bytes(), value.from(), value.to()) : text.getBytes(UTF_8);
        this.scratch = scratch;
    }

    private SampleValue(String text, KeyBuffer scratch) {
        this.text = text;
        this.bytes = text.getBytes(UTF_8);
        this.scratch = scratch;
    }

    /** With ASCII digits and signs in place of any others. */
    SampleValue inAscii() {
        return new SampleValue(UnsupportedNumbers.inAscii(text), scratch);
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
        for (KeyType type : types) {
            if (fits(type)) {
                return true;
            }
        }
        return false;
    }

    /** Whether it is a number under either decimal mark, with whatever unit it shows. */
    boolean isNumber() {
        String unit = unit();
        return fits(NumberType.PLAIN)
                || fits(new NumberType(NumberType.Mark.POINT, unit))
                || fits(new NumberType(NumberType.Mark.COMMA, unit));
    }

    /** What would be its unit if it were a number; empty if nothing. */
    String unit() {
        if (fits(NumberType.PLAIN)) {
            return "";
        }
        return text.contains("\uFFFD") ? NumberSyntax.oneByteUnitOf(bytes) : NumberSyntax.unitOf(text);
    }
}
