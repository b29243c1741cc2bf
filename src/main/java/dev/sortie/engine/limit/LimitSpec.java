package dev.sortie.engine.limit;

/**
 * Which frames of a sorted sequence are wanted: one of each group or all, and of those, so many after so many.
 *
 * @param limit {@link #NO_LIMIT} for all
 */
public record LimitSpec(Keep keep, long skip, long limit) {
    public static final long NO_LIMIT = Long.MAX_VALUE;
    public static final LimitSpec EVERYTHING = new LimitSpec(Keep.ALL, 0, NO_LIMIT);

    /** Which records of a group stay. */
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

    /** A page of what this selects. */
    public LimitSpec page(long offset, long count) {
        return new LimitSpec(keep, skip + offset, limit == NO_LIMIT ? count : Math.clamp(limit - offset, 0, count));
    }

    /** What a part of the sequence must keep, for this to be selected from the whole. */
    public LimitSpec partial() {
        return new LimitSpec(keep, 0, limit > NO_LIMIT - skip ? NO_LIMIT : skip + limit);
    }

    public LimitSpec unbounded() {
        return new LimitSpec(keep, 0, NO_LIMIT);
    }
}
