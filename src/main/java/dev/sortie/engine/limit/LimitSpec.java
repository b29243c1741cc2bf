package dev.sortie.engine.limit;

/** Selects from sorted records: DISTINCT ON the group (see {@code keep}), OFFSET {@code skip}, LIMIT {@code limit}. */
public record LimitSpec(Keep keep, long skip, long limit) {
    public static final long NO_LIMIT = Long.MAX_VALUE;
    public static final LimitSpec EVERYTHING = new LimitSpec(Keep.ALL, 0, NO_LIMIT);

    /** Which records to keep of a group, that is, of the records that are equal in the {@code unique} keys. */
    public enum Keep {
        ALL,
        FIRST,
        LAST
    }

    public boolean isUnique() {
        return keep != Keep.ALL;
    }

    public boolean isBounded() {
        return skip > 0 || limit != NO_LIMIT;
    }

    /** Applies a further OFFSET {@code offset} and LIMIT {@code count} to this selection. */
    public LimitSpec page(long offset, long count) {
        return new LimitSpec(keep, skip + offset, limit == NO_LIMIT ? count : Math.clamp(limit - offset, 0, count));
    }

    /** The selection to push down to each subset of the input: no offset, and LIMIT {@code skip + limit}. */
    public LimitSpec partial() {
        return new LimitSpec(keep, 0, limit > NO_LIMIT - skip ? NO_LIMIT : skip + limit);
    }

    public LimitSpec unbounded() {
        return new LimitSpec(keep, 0, NO_LIMIT);
    }
}
