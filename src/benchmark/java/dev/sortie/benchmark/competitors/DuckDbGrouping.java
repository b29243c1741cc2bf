package dev.sortie.benchmark.competitors;

/**
 * The ways to keep the first records of each group in DuckDB's SQL. None breaks ties, as that would cost another key.
 */
enum DuckDbGrouping {
    DISTINCT_ON,
    QUALIFY,
    /** {@code min_by} or {@code max_by}, which are also called {@code arg_min} and {@code arg_max}. */
    MIN_MAX_BY;

    boolean canKeep(int records) {
        return this != DISTINCT_ON || records == 1;
    }

    /**
     * A query of the table {@code keyed(line, grp, val)} for the {@code keep} lines of each {@code grp} that come first
     * by {@code val}. They are ordered by {@code val}, and before that by {@code grp} if {@code groupsInOrder}.
     */
    String select(int keep, boolean descending, boolean groupsInOrder) {
        String rank = descending ? "val DESC" : "val";
        String order = groupsInOrder ? "grp, " + rank : rank;
        String best = descending ? "max" : "min";
        return switch (this) {
            case DISTINCT_ON -> "SELECT DISTINCT ON (grp) line FROM keyed ORDER BY " + order;
            case QUALIFY ->
                "SELECT line FROM keyed QUALIFY row_number() OVER (PARTITION BY grp ORDER BY %s) <= %s ORDER BY %s"
                        .formatted(rank, keep, order);
            case MIN_MAX_BY -> {
                if (keep == 1) {
                    yield "SELECT line FROM (SELECT grp, %s_by(line, val) AS line, %<s(val) AS val FROM keyed GROUP BY grp) ORDER BY %s"
                            .formatted(best, order);
                }
                if (!groupsInOrder) {
                    throw new IllegalArgumentException("Lists of lines can only be ordered by their group");
                }
                yield "SELECT unnest(kept) FROM (SELECT %s_by(line, val, %s) AS kept FROM keyed GROUP BY grp ORDER BY grp)"
                        .formatted(best, keep);
            }
        };
    }
}
