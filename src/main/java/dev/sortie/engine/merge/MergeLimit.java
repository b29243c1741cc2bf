package dev.sortie.engine.merge;

import dev.sortie.engine.run.Run;
import java.util.Comparator;
import java.util.List;

/**
 * Limits a merge to {@code fanIn} runs, with {@code blockBytes} for a block of each, and plans intermediate merges.
 *
 * @param smallRun runs below this size are also merged once many of similar size have piled up; 0 for none
 */
public record MergeLimit(int fanIn, long blockBytes, long smallRun) {
    /** With fewer, each record is rewritten more often. With more, a download merges more runs. */
    private static final int MIN_TIER_RUNS = 8;

    /** A run joins a merge of smaller ones if it is at most this many times as large as they are together. */
    private static final double SIZE_RATIO = 1.25;

    public MergeLimit(int fanIn, long blockBytes) {
        this(fanIn, blockBytes, 0);
    }

    /** For a job that adds to the runs of others, which a chain of such jobs would otherwise pile up. */
    public MergeLimit tiered(long newSmallRun) {
        return new MergeLimit(fanIn, blockBytes, newSmallRun);
    }

    /** The fan-in for these runs, which is lower where their blocks are so large that a merge would crowd memory. */
    private int fanInFor(List<Run> runs) {
        return Math.clamp(blockBytes / Math.max(1, Run.largestBlockOf(runs)), 2, fanIn);
    }

    public boolean isExceededBy(List<Run> runs) {
        return !nextMerge(runs).isEmpty();
    }

    /**
     * The runs for the next intermediate merge, or none if none is due. As in a Huffman code, the fewest bytes are
     * rewritten if the smallest runs go first and the first merge takes just enough to leave every later one full.
     */
    public List<Run> nextMerge(List<Run> runs) {
        List<Run> bySize =
                runs.stream().sorted(Comparator.comparingLong(Run::fileSize)).toList();
        int width = fanInFor(runs);
        return runs.size() > width ? bySize.subList(0, (runs.size() - 2) % (width - 1) + 2) : fullTier(bySize);
    }

    /** Size-tiered compaction, as in an LSM tree: the number of small runs grows only with the logarithm of their size. */
    private List<Run> fullTier(List<Run> bySize) {
        int first = 0;
        int end = 0;
        for (long sum = 0; end < bySize.size() && bySize.get(end).fileSize() < smallRun; end++) {
            long size = bySize.get(end).fileSize();
            if (size > SIZE_RATIO * sum) {
                if (end - first >= MIN_TIER_RUNS) {
                    break;
                }
                first = end;
            }
            sum += size;
        }
        return end - first >= MIN_TIER_RUNS ? bySize.subList(0, end) : List.of();
    }
}
