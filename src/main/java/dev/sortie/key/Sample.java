package dev.sortie.key;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sortie.spelling.Numeral;
import java.util.Arrays;
import java.util.List;

/** One of a key's first values, without the spaces around it, on which types are tried. */
final class Sample {
    final String text;
    private final byte[] bytes;
    private final KeyBuffer scratch;

    Sample(Value value, KeyBuffer scratch) {
        String whole = value.text();
        this.text = whole.strip();
        this.bytes =
                text.equals(whole) ? Arrays.copyOfRange(value.bytes(), value.from(), value.to()) : text.getBytes(UTF_8);
        this.scratch = scratch;
    }

    boolean hasDigit() {
        for (byte character : bytes) {
            if (Decimals.isDigit(character)) {
                return true;
            }
        }
        return false;
    }

    boolean isRfc3339() {
        scratch.reset(Integer.MAX_VALUE);
        return Instants.encodeRfc3339(bytes, 0, bytes.length, scratch);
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

    /** What would be its unit if it were a number; empty if nothing. */
    String unit() {
        if (fits(NumberType.PLAIN)) {
            return "";
        }
        return text.contains("\uFFFD") ? Numeral.oneByteUnitOf(bytes) : Numeral.unitOf(text);
    }
}
