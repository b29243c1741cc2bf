package dev.sortie.engine;

/**
 * The disk activity of a sort.
 *
 * @param runs the number of runs spilled from memory
 * @param spilledBytes the total size of all runs written, including those of intermediate merges
 * @param mergePasses the largest number of intermediate merges that any record went through
 */
public record SortStats(int runs, long spilledBytes, int mergePasses) {
    public static final SortStats NONE = new SortStats(0, 0, 0);

    public SortStats plus(SortStats other) {
        return new SortStats(
                runs + other.runs, spilledBytes + other.spilledBytes, Math.max(mergePasses, other.mergePasses));
    }
}
