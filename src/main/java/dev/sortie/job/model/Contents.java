package dev.sortie.job.model;

import dev.sortie.engine.SortStats;
import dev.sortie.engine.Tally;
import dev.sortie.format.KeptLines;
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
public record Contents(
        List<HeldRun> runs,
        long inputBytes,
        Tally tally,
        SortStats stats,
        Map<String, Long> shares,

        Map<Integer, KeptLines> keptLines) {
    public static final Contents NONE = new Contents(List.of(), 0, Tally.NONE, SortStats.NONE, Map.of());

    public Contents(List<HeldRun> runs, long inputBytes, Tally tally, SortStats stats, Map<String, Long> shares) {
        this(runs, inputBytes, tally, stats, shares, Map.of());
    }

    public Contents plus(Contents other) {
        Map<Integer, KeptLines> allKept = new TreeMap<>(keptLines);
        allKept.putAll(other.keptLines);
        Map<String, Long> allShares = new TreeMap<>(shares);
        other.shares.forEach((name, records) -> allShares.merge(name, records, Long::sum));
        return new Contents(
                Stream.concat(runs.stream(), other.runs.stream()).toList(),
                inputBytes + other.inputBytes,
                tally.plus(other.tally),
                stats.plus(other.stats),
                allShares,
                allKept.isEmpty() ? Map.of() : allKept);
    }

    public Contents withRuns(List<HeldRun> newRuns) {
        return new Contents(newRuns, inputBytes, tally, stats, shares, keptLines);
    }

    /** With what only the replica that read a part knows of it. */
    public Contents withInput(int part, long bytes, KeptLines kept) {
        return new Contents(runs, bytes, tally, stats, shares, kept.length() == 0 ? Map.of() : Map.of(part, kept));
    }

    /** Those of all parts, in the order of the parts. */
    public KeptLines allKeptLines() {
        Collection<KeptLines> parts = new TreeMap<>(keptLines).values();
        return new KeptLines(
                parts.stream().map(KeptLines::top).collect(Collectors.joining()),
                parts.stream().map(KeptLines::footer).collect(Collectors.joining()),
                footerRows());
    }

    public int footerRows() {
        return keptLines.values().stream().mapToInt(KeptLines::footerRows).sum();
    }

    public long keptLength() {
        return keptLines.values().stream().mapToLong(KeptLines::length).sum();
    }
}
