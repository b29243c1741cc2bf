package dev.sortie.engine.merge;

import dev.sortie.engine.run.Run;
import java.util.Comparator;
import java.util.List;

/** Chooses the intermediate merges that bring the runs down to the fan-in, rewriting as few bytes as can be. */
public final class MergePlan {
    private MergePlan() {}

    /**
     * The runs to merge next, or none if they are few enough. As in a Huffman code, the smallest go first, and the first
     * merge takes only so many that every later one, the last included, is full.
     */
    public static List<Run> next(List<Run> runs, int fanIn) {
        return runs.size() <= fanIn
                ? List.of()
                : runs.stream()
                        .sorted(Comparator.comparingLong(Run::fileSize))
                        .limit((runs.size() - 2) % (fanIn - 1) + 2)
                        .toList();
    }
}
