package dev.sortie.job.model;

import dev.sortie.engine.SortStats;
import dev.sortie.engine.Tally;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Sorted input, safely stored: a part, or all of a job's parts so far.
 *
 * @param shares how many records each replica has sorted, by its name
 */
public record Contents(List<HeldRun> runs, long inputBytes, Tally tally, SortStats stats, Map<String, Long> shares) {
    public static final Contents NONE = new Contents(List.of(), 0, Tally.NONE, SortStats.NONE, Map.of());

    public Contents plus(Contents other) {
        Map<String, Long> allShares = new TreeMap<>(shares);
        other.shares.forEach((name, records) -> allShares.merge(name, records, Long::sum));
        return new Contents(
                Stream.concat(runs.stream(), other.runs.stream()).toList(),
                inputBytes + other.inputBytes,
                tally.plus(other.tally),
                stats.plus(other.stats),
                allShares);
    }

    public Contents withRuns(List<HeldRun> newRuns) {
        return new Contents(newRuns, inputBytes, tally, stats, shares);
    }

    public Contents withInputBytes(long bytes) {
        return new Contents(runs, bytes, tally, stats, shares);
    }
}
