package dev.sortie.record.key;

import static java.nio.charset.StandardCharsets.UTF_8;

/** One key's value in a record: a mutable view of a byte range, which the scanner resets for each record. */
public final class Value {
    /** The JSON type of a value, or that there is none. */
    public enum Kind {
        /** The record has no such field. */
        MISSING,
        /** A JSON null or an empty cell. */
        NULL,
        /** A cell, a line or an unescaped JSON string. */
        TEXT,
        /** A JSON number or boolean. */
        LITERAL,
        /** A JSON array or object. */
        COMPOUND
    }

    private Kind kind = Kind.MISSING;
    private byte[] bytes = {};
    private int from;
    private int to;

    /** References are stored only when they change, because each store costs a garbage collector's barrier. */
    @SuppressWarnings("ReferenceEquality")
    public void set(Kind newKind, byte[] source, int start, int end) {
        if (kind != newKind) {
            kind = newKind;
        }
        if (bytes != source) {
            bytes = source;
        }
        from = start;
        to = end;
    }

    public void clear() {
        kind = Kind.MISSING;
    }

    public Kind kind() {
        return kind;
    }

    public byte[] bytes() {
        return bytes;
    }

    public int from() {
        return from;
    }

    public int to() {
        return to;
    }

    public String text() {
        return new String(bytes, from, to - from, UTF_8);
    }
}
