package dev.sortie.key;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;

/** What a record holds for one key: a view of bytes, which a scanner points anew for each record. */
public final class Value {
    /** What sort of thing a field holds. */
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

    private static final Kind[] KINDS = Kind.values();
    private static final Charset WINDOWS_1252 = Charset.forName("windows-1252");

    /** An ordinal, because storing a reference for each record would cost a garbage collector's barrier. */
    private int kind;

    private byte[] bytes = {};
    private int from;
    private int to;

    /** A value with its own copy of the text. */
    public static Value of(Kind kind, byte[] text) {
        Value value = new Value();
        value.set(kind, text, 0, text.length);
        return value;
    }

    @SuppressWarnings({"EnumOrdinal", "ReferenceEquality"})
    public void set(Kind newKind, byte[] source, int start, int end) {
        kind = newKind.ordinal();
        if (bytes != source) {
            bytes = source;
        }
        from = start;
        to = end;
    }

    public void clear() {
        kind = 0;
    }

    public Kind kind() {
        return KINDS[kind];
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

    /** Bytes that are not UTF-8 are taken for Windows-1252, in which Excel saves its euro signs and no-break spaces. */
    public String text() {
        String text = new String(bytes, from, to - from, UTF_8);
        return text.indexOf('\uFFFD') < 0 ? text : new String(bytes, from, to - from, WINDOWS_1252);
    }
}
