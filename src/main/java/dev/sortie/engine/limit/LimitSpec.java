package dev.sortie.engine.limit;

/**
 * Selects from sorted records: the first or last {@code perGroup} of each group, then OFFSET {@code skip}, then LIMIT
 * {@code limit}. With {@code perGroup == 1}, which {@link Keep#LAST} requires, the first step is DISTINCT ON.
 */
public record LimitSpec(Keep keep, long perGroup, long skip, long limit) {
    public static final long NO_LIMIT = Long.MAX_VALUE;
    public static final LimitSpec EVERYTHING = ofGroups(Keep.ALL, 1);

    /** Which records to keep of a group, that is, of the records that are equal in the {@code unique} keys. */
    public enum Keep {
        ALL,
        FIRST,
        LAST
    }

    public static LimitSpec ofGroups(Keep keep, long perGroup) {
        return new LimitSpec(keep, perGroup, 0, NO_LIMIT);
    }

    public boolean isUnique() {
        return keep != Keep.ALL;
    }

    public boolean isBounded() {
        return skip > 0 || limit != NO_LIMIT;
    }

    /** Applies a further OFFSET {@code offset} and LIMIT {@code count} to this selection. */
    public LimitSpec page(long offset, long count) {
        return new LimitSpec(
                keep, perGroup, skip + offset, limit == NO_LIMIT ? count : Math.clamp(limit - offset, 0, count));
    }

    /** The selection to push down to each subset of the input: no offset, and LIMIT {@code skip + limit}. */
    public LimitSpec partial() {
        return new LimitSpec(keep, perGroup, 0, limit > NO_LIMIT - skip ? NO_LIMIT : skip + limit);
    }

    public LimitSpec unbounded() {
        return new LimitSpec(keep, perGroup, 0, NO_LIMIT);
    }

    /** Only the OFFSET and the LIMIT. */
    public LimitSpec ungrouped() {
        return EVERYTHING.page(skip, limit);
    }
}
