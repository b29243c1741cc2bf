package dev.sortie.record.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.sortie.record.format.Dialect;
import dev.sortie.record.format.Layout;
import dev.sortie.record.key.Value;
import dev.sortie.record.key.Values;
import java.util.List;

/**
 * What an oracle finds below an input's header. Strings hold raw bytes as ISO-8859-1, and lines count from 1.
 *
 * @param lostAt the line of a syntax error after which record boundaries are unknown; 0 if there is none
 * @param comments the lines that are to join the header
 */
record Reading(List<Row> rows, long lostAt, String comments) {
    /** A malformed input, for which the oracle cannot predict which record Sortie will report. */
    static final Reading MALFORMED = new Reading(List.of(), -1);

    /** An input for which the manual specifies no behaviour. */
    static final Reading UNSPECIFIED = new Reading(List.of(), -2);

    Reading(List<Row> rows, long lostAt) {
        this(rows, lostAt, "");
    }

    /**
     * One record.
     *
     * @param text as it is to be returned, with its line end
     * @param values one for each key; null if the record is malformed
     */
    record Row(String text, long line, List<Value> values) {}

    /** Reads a body in a plain way that shares nothing with the scanners. */
    interface Oracle {
        Reading read(String body, Layout layout);
    }

    static Value value(Value.Kind kind, String text) {
        return Values.of(kind, text.getBytes(ISO_8859_1));
    }

    /** The body with a line end after its last record. */
    static String ended(String body, Dialect dialect) {
        return body.isEmpty() || body.endsWith(terminator(dialect)) ? body : body + dialect.lineEnd();
    }

    static List<String> lines(String body, Dialect dialect) {
        return body.isEmpty() ? List.of() : List.of(ended(body, dialect).split("(?<=" + terminator(dialect) + ")"));
    }

    /** A record without its line end. */
    static String content(String record) {
        return record.substring(0, Math.max(0, record.length() - (record.endsWith("\r\n") ? 2 : 1)));
    }

    static String terminator(Dialect dialect) {
        return Character.toString(dialect.terminator());
    }
}
