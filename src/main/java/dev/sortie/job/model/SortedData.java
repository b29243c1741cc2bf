package dev.sortie.job.model;

import dev.sortie.engine.SortStats;
import dev.sortie.engine.merge.MergeLimit;
import dev.sortie.engine.run.RunOffset;
import dev.sortie.record.format.UnsortedLines;
import dev.sortie.record.reader.InputStats;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Sorted input, safely stored: a part, or all of a job's parts so far.
 *
 * @param shares how many records each replica has sorted, by its name
 * @param keptLines the comments and footers of the parts that have any, by part number
 */
public record SortedData(
        List<StoredRun> runs,
        long inputBytes,
        InputStats inputStats,
        SortStats stats,
        Map<String, Long> shares,
        Map<Integer, UnsortedLines> keptLines) {
    public static final SortedData NONE =
            new SortedData(List.of(), 0, InputStats.NONE, SortStats.NONE, Map.of(), Map.of());

    public SortedData plus(SortedData other) {
        Map<Integer, UnsortedLines> allKept = new TreeMap<>(keptLines);
        allKept.putAll(other.keptLines);
        Map<String, Long> allShares = new TreeMap<>(shares);
        other.shares.forEach((name, records) -> allShares.merge(name, records, Long::sum));
        return new SortedData(
                Stream.concat(runs.stream(), other.runs.stream()).toList(),
                inputBytes + other.inputBytes,
                inputStats.plus(other.inputStats),
                stats.plus(other.stats),
                allShares,
                allKept.isEmpty() ? Map.of() : allKept);
    }

    public SortedData withRuns(List<StoredRun> newRuns) {
        return new SortedData(newRuns, inputBytes, inputStats, stats, shares, keptLines);
    }

    /** Adds what only the receiving replica knows of a part: its size, and its comment and footer lines. */
    public SortedData withInput(int part, long bytes, UnsortedLines kept) {
        return new SortedData(
                runs, bytes, inputStats, stats, shares, kept.length() == 0 ? Map.of() : Map.of(part, kept));
    }

    /** The comment and footer lines of all parts, in part order. */
    public UnsortedLines allKeptLines() {
        Collection<UnsortedLines> parts = new TreeMap<>(keptLines).values();
        return new UnsortedLines(
                parts.stream().map(UnsortedLines::top).collect(Collectors.joining()),
                parts.stream().map(UnsortedLines::footer).collect(Collectors.joining()),
                footerRows());
    }

    /** Whether some replica has sorted more runs than one merge may read. */
    public boolean exceeds(MergeLimit limit) {
        return StoredRun.byFirstHolder(runs).stream().anyMatch(limit::isExceededBy);
    }

    /** The sum of the runs' sizes. */
    public RunOffset total() {
        return runs.stream().map(held -> held.run().end()).reduce(RunOffset.START, RunOffset::plus);
    }

    public int footerRows() {
        return keptLines.values().stream().mapToInt(UnsortedLines::footerRows).sum();
    }

    public long keptLength() {
        return keptLines.values().stream().mapToLong(UnsortedLines::length).sum();
    }
}
