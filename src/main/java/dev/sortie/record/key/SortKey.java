package dev.sortie.record.key;

import static java.util.Objects.requireNonNull;

import dev.sortie.record.value.Placeholders;
import dev.sortie.runtime.error.ProblemException;
import java.time.Instant;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A key whose type is known, which encodes values with their direction and null order. Immutable and thread-safe.
 *
 * @param inferred whether the type was inferred; a word among numbers or times then sorts after them instead of failing
 */
public record SortKey(KeySpec spec, boolean inferred) {
    /** The entire key of an invalid record, which sorts after all others. */
    public static final int INVALID = 0xFF;

    private static final int NULL_FIRST = 0x00;
    private static final int WORD = 0xFD;
    private static final int NULL_LAST = 0xFE;

    public KeyType type() {
        return requireNonNull(spec.type());
    }

    /** Whether {@code unique} tells 1.0 from 1.00. It does so if the type is only inferred, as the values may be codes. */
    public boolean isAsWritten() {
        return (inferred || spec.asWritten()) && !type().takesAnyText();
    }

    /**
     * Appends the encoding of {@code value} to {@code key}.
     *
     * @param tieBreakByText whether to keep spellings apart, if the key {@link #isAsWritten}
     * @return false if the value is null, missing or a placeholder
     * @throws ProblemException if the value is invalid for the type
     */
    public boolean append(Value value, boolean tieBreakByText, KeyBuffer key) {
        Value.Kind kind = value.kind();
        if (kind == Value.Kind.MISSING || kind == Value.Kind.NULL) {
            return appendNull(key);
        }
        if (kind == Value.Kind.COMPOUND) {
            throw KeyErrors.compound(this, value);
        }
        int start = key.length();
        if (!encode(value, key)) {
            key.truncate(start);
            return appendUnparsed(value, tieBreakByText, key);
        }
        return finish(value, tieBreakByText, start, key);
    }

    /**
     * Whether {@code value} parses as this key's type, and is not missing, a placeholder or a word such as {@code inf}.
     * This tells data from a column name, so it is always false for a type that takes any text.
     */
    public boolean reads(Value value) {
        if (type().takesAnyText() || (value.kind() != Value.Kind.TEXT && value.kind() != Value.Kind.LITERAL)) {
            return false;
        }
        String text = value.text().strip();
        return !(type() instanceof NumberType && Placeholders.isWord(text))
                && (encode(value, new KeyBuffer()) || type().accepts(text));
    }

    /**
     * The cases look redundant, but make each call monomorphic. Once a JVM has seen several key types, a call through the
     * interface costs as much as encoding a date.
     */
    private boolean encode(Value value, KeyBuffer key) {
        byte[] text = value.bytes();
        return switch (spec.type()) {
            case TextType type -> type.encode(text, value.from(), value.to(), key);
            // JSON numbers have a decimal point, whatever the format of the key's strings.
            case NumberType type ->
                (value.kind() == Value.Kind.LITERAL ? NumberType.PLAIN : type)
                        .encode(text, value.from(), value.to(), key);
            case TimeType type -> type.encode(text, value.from(), value.to(), key);
            case DelegatingType type -> type.encode(text, value.from(), value.to(), key);
            case Shuffle _ -> true;
            case null -> throw new IllegalStateException("The key has no type");
        };
    }

    private boolean finish(Value value, boolean tieBreakByText, int start, KeyBuffer key) {
        if (tieBreakByText && isAsWritten()) {
            int end = value.kind() == Value.Kind.TEXT ? value.to() : value.from();
            TextType.put(value.bytes(), value.from(), end, key);
        }
        if (spec.descending()) {
            key.invertFrom(start);
        }
        return true;
    }

    /** Whether an encoding is that of a value of the key's type, and not of null, a word or an invalid record. */
    public static boolean isTyped(byte[] encoding) {
        return encoding[0] != NULL_FIRST && Byte.toUnsignedInt(encoding[0]) < WORD;
    }

    /** Whether an encoding is that of a value that is null, missing or a placeholder. */
    public static boolean isNull(byte[] encoding) {
        return encoding[0] == NULL_FIRST || encoding[0] == (byte) NULL_LAST;
    }

    /** For a key of instants: the second of an encoding that {@link #isTyped}. */
    public Instant secondOf(byte[] encoding) {
        KeyBuffer key = new KeyBuffer();
        key.put(encoding, 0, encoding.length);
        return InstantEncoder.secondOf(directed(key));
    }

    /** For a key of instants: the encoding of a whole second, or null if the year is out of range. */
    public byte @Nullable [] encodingOf(Instant second) {
        KeyBuffer key = new KeyBuffer();
        return InstantEncoder.put(second, key) ? directed(key) : null;
    }

    private byte[] directed(KeyBuffer key) {
        if (spec.descending()) {
            key.invertFrom(0);
        }
        return Arrays.copyOf(key.bytes(), key.length());
    }

    private boolean appendNull(KeyBuffer key) {
        key.put(spec.nullsFirst() ? NULL_FIRST : NULL_LAST);
        return false;
    }

    private boolean appendUnparsed(Value value, boolean tieBreakByText, KeyBuffer key) {
        String text = value.text().strip();
        if (Placeholders.isKnown(text)) {
            return appendNull(key);
        }
        int start = key.length();
        if (text.length() < value.to() - value.from() && type().encode(text, key)) {
            return finish(value, tieBreakByText, start, key);
        }
        key.truncate(start);
        if (!inferred || !Placeholders.isWord(text)) {
            throw KeyErrors.invalid(this, text);
        }
        key.put(WORD);
        KeyType asText = spec.ignoreCase() ? DelegatingType.CASELESS_TEXT : KeyTypes.TEXT;
        asText.encode(value.bytes(), value.from(), value.to(), key);
        if (spec.descending()) {
            key.invertFrom(start + 1);
        }
        return true;
    }
}
