package dev.sortie.server.metrics;

import dev.sortie.cluster.Cluster;
import dev.sortie.cluster.ClusterView;
import dev.sortie.engine.Engine;
import dev.sortie.runtime.metrics.Count;
import dev.sortie.runtime.metrics.JobOutcome;
import dev.sortie.runtime.metrics.Metrics;
import dev.sortie.runtime.metrics.Phase;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import org.springframework.stereotype.Component;

/** Publishes this replica's counts and levels. A scrape asks no other replica, so it works while they do not. */
@Component
class ReplicaMetrics implements MeterBinder {
    private final Metrics metrics;
    private final List<Level> levels;

    private record Level(String name, String description, Supplier<Number> value) {}

    ReplicaMetrics(Engine engine, Cluster cluster) {
        ClusterView view = cluster.view();
        this.metrics = engine.metrics();
        this.levels = List.of(
                new Level("memory.used.bytes", "Sort memory held by requests", engine.budget()::used),
                new Level("memory.limit.bytes", "The setting sortie.memory", engine.budget()::total),
                new Level("disk.used.bytes", "The size of runs", engine.storage()::used),
                new Level("disk.limit.bytes", "The setting sortie.disk-quota", engine.storage()::quota),
                new Level("requests.waiting", "Requests that are waiting for memory", engine.budget()::waiting),
                new Level("replicas.reachable", "Replicas in reach, this one included", view::reachable),
                new Level("replicas.expected", "Replicas that the catalog knows", cluster.roster()::expected),
                new Level("catalog.majority", "1 while in touch with a majority", () -> view.hasMajority() ? 1 : 0),
                new Level("catalog.leader", "1 on the catalog's leader", () -> view.isLeader() ? 1 : 0),
                new Level(
                        "clock.skew.seconds", "How far this clock is ahead of the agreed time", view::clockSkewSeconds),
                new Level(
                        "runs.damaged",
                        "Copies here that await replacement",
                        engine.storage().damagedRuns()::size),
                new Level(
                        "runs.short.of.copies",
                        "Runs of all jobs with fewer good copies in reach than were asked for",
                        view::runsShortOfCopies));
    }

    static String label(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }

    @Override
    public void bindTo(MeterRegistry registry) {
        for (Level level : levels) {
            Gauge.builder("sortie." + level.name(), level.value())
                    .description(level.description())
                    .register(registry);
        }
        for (Count count : Count.values()) {
            FunctionCounter.builder("sortie." + label(count).replace('_', '.'), count, metrics::total)
                    .description(count.description())
                    .register(registry);
        }
        for (Phase phase : Phase.values()) {
            FunctionCounter.builder("sortie.phase.seconds", phase, metrics::seconds)
                    .description("Time that requests have spent in each phase")
                    .tag("phase", label(phase))
                    .register(registry);
        }
        for (JobOutcome outcome : JobOutcome.values()) {
            FunctionCounter.builder("sortie.jobs", outcome, metrics::total)
                    .description("Jobs by what has become of them")
                    .tag("outcome", label(outcome))
                    .register(registry);
        }
    }
}
