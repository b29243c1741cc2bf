package dev.sortie.benchmark.workloads;

/**
 * One key of a task, from which each contender makes its own request.
 *
 * @param field a JSON path with dots, or a column's name
 */
public record SortKey(String field, Type type, boolean descending) {
    /** What a field holds. The peers are told; Sortie has to find out, where it can. */
    public enum Type {
        TEXT,
        /** A decimal of up to nine digits, two of them after the point. */
        MONEY,
        /** As in {@code 2026-03-01}. */
        DATE,
        /** RFC 3339, in UTC and of one width. */
        TIME,
        /** A word with umlauts, in the order of a German dictionary. */
        GERMAN,
        /** An ASCII word, whose case does not count. */
        ANY_CASE,
        /** As in {@code scan-12-345}, with the numbers by value. */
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
        /** Money, or now and then a misfit such as {@code approx 12}, which goes last. */
        DIRTY_MONEY
    }

    public static SortKey ascending(String field, Type type) {
        return new SortKey(field, type, false);
    }

    static SortKey descending(String field, Type type) {
        return new SortKey(field, type, true);
    }
}
