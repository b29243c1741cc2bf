package dev.sortie.record.key;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.sortie.record.value.Placeholders;
import dev.sortie.runtime.error.ProblemException;

/**
 * A key whose type is settled, which can turn any value into bytes. Immutable and thread-safe.
 *
 * @param spec the key, with its type
 * @param inferred whether the data chose the type, which makes it lenient towards words
 */
public record SortKey(KeySpec spec, boolean inferred) {
    /** The whole key of a record that could not be read. */
    public static final int INVALID = 0xFF;

    private static final int NULL_FIRST = 0x00;
    private static final int WORD = 0xFD;
    private static final int NULL_LAST = 0xFE;

    public KeyType type() {
        return requireNonNull(spec.type());
    }

    /**
     * Puts the bytes of a value.
     *
     * @param tieBreakByText whether equal values of an inferred type are told apart by how they are written
     * @return false if it is no value
     * @throws ProblemException if the value has no place in this order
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
     * Whether a value is one of this key's type: neither missing, nor a placeholder, nor a word such as {@code inf}. Always
     * false for a type that takes any text.
     */
    public boolean reads(Value value) {
        if (type().takesAnyText() || (value.kind() != Value.Kind.TEXT && value.kind() != Value.Kind.LITERAL)) {
            return false;
        }
        String text = value.text().strip();
        return !(type() instanceof NumberType && Placeholders.isWord(text))
                && (encode(value, new KeyBuffer()) || fits(type(), text, new KeyBuffer()));
    }

    /**
     * The arms are alike on purpose. Each is a direct call, where one through the interface takes as long as encoding a date
     * once a process has served several types.
     */
    private boolean encode(Value value, KeyBuffer key) {
        byte[] text = value.bytes();
        return switch (spec.type()) {
            case TextType type -> type.encode(text, value.from(), value.to(), key);
            // JSON's own numbers have a decimal point, however the key's strings are spelled.
            case NumberType type ->
                (value.kind() == Value.Kind.LITERAL ? NumberType.PLAIN : type)
                        .encode(text, value.from(), value.to(), key);
            case TimeType type -> type.encode(text, value.from(), value.to(), key);
            case DelegatingType type -> type.encode(text, value.from(), value.to(), key);
            case null -> throw new IllegalStateException("The key has no type");
        };
    }

    private boolean finish(Value value, boolean tieBreakByText, int start, KeyBuffer key) {
        if (tieBreakByText && inferred && !type().takesAnyText()) {
            int end = value.kind() == Value.Kind.TEXT ? value.to() : value.from();
            TextType.put(value.bytes(), value.from(), end, key);
        }
        if (spec.descending()) {
            key.invertFrom(start);
        }
        return true;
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
        if (text.length() < value.to() - value.from() && fits(type(), text, key)) {
            return finish(value, tieBreakByText, start, key);
        }
        key.truncate(start);
        if (!inferred || !Placeholders.isWord(text)) {
            throw KeyErrors.invalid(this, text);
        }
        key.put(WORD);
        (spec.ignoreCase() ? DelegatingType.CASELESS_TEXT : new TextType())
                .encode(value.bytes(), value.from(), value.to(), key);
        if (spec.descending()) {
            key.invertFrom(start + 1);
        }
        return true;
    }

    public static boolean fits(KeyType type, String text, KeyBuffer key) {
        byte[] bytes = text.getBytes(UTF_8);
        return type.encode(bytes, 0, bytes.length, key);
    }
}
