package dev.sortie.benchmark.workloads;

/**
 * A sort key, which each competitor translates into its own syntax.
 *
 * @param field a column name, or a dotted JSON path
 */
public record SortKey(String field, Type type, boolean descending) {
    /** The type of a key's values. Peers are always told the type; Sortie is told only if it cannot infer it. */
    public enum Type {
        TEXT,
        /** A decimal of up to nine digits, two of them after the point. */
        MONEY,
        /** As in {@code 2026-03-01}. */
        DATE,
        /** An RFC 3339 timestamp in UTC. All have the same length, so they also sort correctly as text. */
        TIME,
        /** A word with umlauts, in the order of a German dictionary. */
        GERMAN,
        /** An ASCII word, compared case-insensitively. */
        ANY_CASE,
        /** As in {@code scan-12-345}, with runs of digits compared numerically. */
        NATURAL,
        /** As in {@code 1.12.3} and {@code 1.12.3-rc.2}. */
        SEMVER,
        IPV4,
        /** As {@code du -h} prints it. */
        SIZE,
        /** A whole number of up to 63 bits. */
        INTEGER,
        /** As in {@code -1.234567e-12}. */
        SCIENTIFIC,
        /** As in {@code $1,234,567.89}. */
        DOLLARS,
        /** As in {@code 1.234.567,89}. */
        DECIMAL_COMMA,
        /** As in {@code 31/01/2024 23:59}. */
        DAY_FIRST_TIME,
        /** As in {@code 31-Jan-2024}. */
        NAMED_MONTH,
        /** Like {@link #MONEY}, but 1% of the values are invalid, such as {@code approx 12}, and sort last. */
        DIRTY_MONEY
    }

    public static SortKey ascending(String field, Type type) {
        return new SortKey(field, type, false);
    }

    static SortKey descending(String field, Type type) {
        return new SortKey(field, type, true);
    }
}
