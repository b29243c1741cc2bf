package dev.sortie.benchmark;

import java.math.BigDecimal;
import java.util.Comparator;

/**
 * One key of a task, from which each contender makes its own request.
 *
 * @param field a JSON path with dots, or a column's name
 */
record Key(String field, Type type, boolean descending) {
    /** What a field holds. The peers are told; Sortie has to find out. */
    enum Type {
        TEXT,
        /** A decimal of up to nine digits, two of them after the point. */
        MONEY,
        /** As in {@code 2026-03-01}. */
        DATE,
        /** RFC 3339, in UTC and of one width. */
        TIME
    }

    static Key ascending(String field, Type type) {
        return new Key(field, type, false);
    }

    static Key descending(String field, Type type) {
        return new Key(field, type, true);
    }

    /** Compares two records of the dataset by this key. */
    Comparator<String> order(Dataset dataset) {
        Comparator<String> values = switch (type) {
            case TEXT, DATE, TIME -> Comparator.naturalOrder();
            case MONEY -> Comparator.comparing(BigDecimal::new);
        };
        return Comparator.comparing(record -> dataset.value(record, field), descending ? values.reversed() : values);
    }
}
