package dev.sortie.cluster.membership;

import dev.sortie.job.AgreedClock;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The time that a majority of the replicas agree on, so that one wrong clock expires no job. With all clocks known, it
 * is their median. Otherwise it is an interval: with three replicas and only 10:00 and 10:05 known, {@link #earliest}
 * is 10:00 and {@link #latest} is 10:05. Thread-safe.
 *
 * @param others the times of the other replicas that have answered
 * @param replicas how many replicas the cluster has
 */
public record MajorityClock(Clock own, Supplier<List<Instant>> others, IntSupplier replicas) implements AgreedClock {
    @Override
    public Instant earliest() {
        List<Instant> times = sortedTimes();
        int majority = majority(times);
        return times.size() < majority ? Instant.EPOCH : times.get(times.size() - majority);
    }

    @Override
    public Instant latest() {
        List<Instant> times = sortedTimes();
        return times.get(Math.min(times.size(), majority(times)) - 1);
    }

    /** By how many whole seconds a time that was just read lies ahead of the agreed time; negative if behind. */
    public long skewSeconds(Instant time) {
        long ahead = latest().until(time, ChronoUnit.SECONDS);
        return ahead > 0 ? ahead : Math.min(0, earliest().until(time, ChronoUnit.SECONDS));
    }

    private List<Instant> sortedTimes() {
        return Stream.concat(Stream.of(own.instant()), others.get().stream())
                .sorted()
                .toList();
    }

    private int majority(List<Instant> times) {
        return Math.max(times.size(), replicas.getAsInt()) / 2 + 1;
    }
}
