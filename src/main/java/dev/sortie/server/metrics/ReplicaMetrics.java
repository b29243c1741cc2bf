package dev.sortie.server.metrics;

import dev.sortie.cluster.Cluster;
import dev.sortie.cluster.ClusterView;
import dev.sortie.engine.Engine;
import dev.sortie.engine.storage.Storage;
import dev.sortie.job.catalog.JobTable;
import dev.sortie.job.model.JobState;
import dev.sortie.runtime.metrics.Count;
import dev.sortie.runtime.metrics.JobOutcome;
import dev.sortie.runtime.metrics.Metrics;
import dev.sortie.runtime.metrics.Phase;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.Locale;
import java.util.function.Supplier;
import org.springframework.stereotype.Component;

/** Publishes this replica's counters and gauges. A scrape calls no other replica, so it works while they are down. */
@Component
record ReplicaMetrics(Engine engine, Cluster cluster) implements MeterBinder {
    static String label(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }

    private static void gauge(MeterRegistry registry, String name, String description, Supplier<Number> value) {
        Gauge.builder("sortie." + name, value).description(description).register(registry);
    }

    private long executing(boolean queued) {
        return cluster.jobContext().catalog().local().read(JobTable::executing).stream()
                .filter(job -> (job.state() == JobState.QUEUED) == queued)
                .count();
    }

    @Override
    public void bindTo(MeterRegistry registry) {
        ClusterView view = cluster.view();
        Storage storage = engine.storage();
        Metrics metrics = engine.metrics();
        gauge(registry, "memory.used.bytes", "Sort memory held by requests", engine.budget()::used);
        gauge(registry, "memory.limit.bytes", "The setting sortie.memory", engine.budget()::total);
        gauge(registry, "disk.used.bytes", "The size of runs", storage::used);
        gauge(registry, "disk.limit.bytes", "The setting sortie.disk-quota", storage.quota()::currentLimit);
        gauge(registry, "requests.waiting", "Requests that are waiting for memory", engine.budget()::waiting);
        gauge(registry, "replicas.reachable", "Reachable replicas, this one included", view::reachable);
        gauge(registry, "replicas.expected", "Replicas that the catalog knows", cluster.roster()::expected);
        gauge(registry, "catalog.majority", "1 while in touch with a majority", () -> view.hasMajority() ? 1 : 0);
        gauge(registry, "catalog.leader", "1 on the catalog's leader", () -> view.isLeader() ? 1 : 0);
        gauge(registry, "clock.skew.seconds", "How far this clock is ahead of the agreed time", view::clockSkewSeconds);
        gauge(registry, "runs.damaged", "Copies here that await replacement", storage.damagedRuns()::size);
        String shortOfCopies = "Runs of all jobs with fewer intact, reachable copies than requested";
        gauge(registry, "runs.short.of.copies", shortOfCopies, view::runsShortOfCopies);

        gauge(registry, "tasks.running", "Tasks of jobs that this replica is running", cluster::runningTasks);
        gauge(registry, "jobs.queued", "Jobs of the cluster that wait for their turn", () -> executing(true));
        gauge(registry, "jobs.running", "Jobs of the cluster that are running tasks", () -> executing(false));
        for (Count count : Count.values()) {
            FunctionCounter.builder("sortie." + label(count).replace('_', '.'), count, metrics::total)
                    .description(count.description())
                    .register(registry);
        }
        for (Phase phase : Phase.values()) {
            FunctionCounter.builder("sortie.phase.seconds", phase, metrics::seconds)
                    .description("Time that requests and tasks have spent in each phase")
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
