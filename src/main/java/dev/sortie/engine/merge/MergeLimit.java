package dev.sortie.engine.merge;

import dev.sortie.engine.run.Run;
import java.util.List;

/**
 * How much one merge may take.
 *
 * @param fanIn the most runs
 * @param blockBytes the most memory for one block of each run
 */
public record MergeLimit(int fanIn, long blockBytes) {
    /** The fan-in for these runs, which is lower where their blocks are so large that a merge would crowd memory. */
    public int fanInFor(List<Run> runs) {
        int largestBlock = runs.stream().mapToInt(Run::largestBlock).max().orElse(1);
        return Math.clamp(blockBytes / largestBlock, 2, fanIn);
    }

    public boolean isExceededBy(List<Run> runs) {
        return runs.size() > fanInFor(runs);
    }
}
