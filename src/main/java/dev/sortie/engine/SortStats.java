package dev.sortie.engine;

/**
 * What a sort did on disk.
 *
 * @param runs how many it wrote from memory
 * @param spilledBytes the size of those, and of the runs of intermediate merges
 * @param mergePasses the most intermediate merges that any record went through
 */
public record SortStats(int runs, long spilledBytes, int mergePasses) {
    public static final SortStats NONE = new SortStats(0, 0, 0);

    public SortStats plus(SortStats other) {
        return new SortStats(
                runs + other.runs, spilledBytes + other.spilledBytes, Math.max(mergePasses, other.mergePasses));
    }
}
