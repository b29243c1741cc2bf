package dev.sortie.engine.merge;

import dev.sortie.engine.run.Run;
import java.util.Comparator;
import java.util.List;

/** Limits a merge to {@code fanIn} runs, with {@code blockBytes} for a block of each, and plans intermediate merges. */
public record MergeLimit(int fanIn, long blockBytes) {
    /** The fan-in for these runs, which is lower where their blocks are so large that a merge would crowd memory. */
    private int fanInFor(List<Run> runs) {
        return Math.clamp(blockBytes / Math.max(1, Run.largestBlockOf(runs)), 2, fanIn);
    }

    public boolean isExceededBy(List<Run> runs) {
        return runs.size() > fanInFor(runs);
    }

    /**
     * The runs for the next intermediate merge, or none if one merge can take them all. As in a Huffman code, the fewest
     * bytes are rewritten if the smallest runs go first and the first merge takes just enough to leave every later one full.
     */
    public List<Run> nextMerge(List<Run> runs) {
        int count = isExceededBy(runs) ? (runs.size() - 2) % (fanInFor(runs) - 1) + 2 : 0;
        Comparator<Run> bySize = Comparator.comparingLong(Run::fileSize);
        return runs.stream().sorted(bySize).limit(count).toList();
    }
}
