package dev.sortie.server.metrics;

import static java.util.Objects.requireNonNull;

import dev.sortie.cluster.Cluster;
import dev.sortie.engine.Engine;
import dev.sortie.job.catalog.CatalogState;
import dev.sortie.job.catalog.JobTable;
import dev.sortie.job.model.JobState;
import dev.sortie.runtime.thread.PeriodicTask;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.springframework.stereotype.Component;

/** Publishes what each caller uses. Tokens can name any number of callers, so only the first get a label of their own. */
@Component
public final class CallerMetrics implements AutoCloseable {
    private static final int MAX_LABELS = 50;

    private static final String OTHER = "(other)";

    private static final String ANONYMOUS = "(anonymous)";

    private final MeterRegistry registry;
    private final List<Measure> measures;
    private final Map<String, Counter> requestsByLabel = new ConcurrentHashMap<>();
    private final PeriodicTask rounds = new PeriodicTask();

    private record Measure(String name, String description, Supplier<Map<String, Long>> byCaller) {}

    CallerMetrics(MeterRegistry registry, Engine engine, Cluster cluster) {
        this.registry = registry;
        CatalogState catalog = cluster.jobContext().catalog().local();
        this.measures = List.of(
                new Measure(
                        "memory.used.bytes", "Sort memory held by a caller's requests", engine.budget()::usedByCaller),
                new Measure(
                        "disk.used.bytes",
                        "The size of a caller's runs",
                        engine.storage().quota()::usedByCaller),
                new Measure(
                        "requests.active",
                        "A caller's requests under way",
                        cluster.usage().requests()::all),
                new Measure(
                        "jobs.queued",
                        "A caller's jobs in the cluster that wait for their turn",
                        () -> queued(catalog)));
        register(OTHER);
        // A caller may use this replica without ever calling it.
        rounds.start(
                "caller-metrics",
                Duration.ofSeconds(1),
                () -> measures.stream()
                        .flatMap(measure -> measure.byCaller.get().keySet().stream())
                        .filter(caller -> !caller.isEmpty())
                        .forEach(this::requestsOf));
    }

    private static Map<String, Long> queued(CatalogState catalog) {
        return catalog.read(JobTable::executing).stream()
                .filter(job -> job.state() == JobState.QUEUED)
                .collect(Collectors.groupingBy(job -> job.job().name().owner(), Collectors.counting()));
    }

    public void countRequest(String caller) {
        requestsOf(caller).increment();
    }

    private synchronized Counter requestsOf(String caller) {
        Counter own = requestsByLabel.get(labelOf(caller));
        if (own != null) {
            return own;
        }
        return requestsByLabel.size() > MAX_LABELS
                ? requireNonNull(requestsByLabel.get(OTHER))
                : register(labelOf(caller));
    }

    private static String labelOf(String caller) {
        return caller.isEmpty() ? ANONYMOUS : caller;
    }

    private Counter register(String label) {
        Counter requests = Counter.builder("sortie.caller.requests")
                .description("A caller's requests to the API")
                .tag("caller", label)
                .register(registry);
        requestsByLabel.put(label, requests);
        for (Measure measure : measures) {
            Gauge.builder("sortie.caller." + measure.name, () -> valueOf(measure, label))
                    .description(measure.description)
                    .tag("caller", label)
                    .register(registry);
        }
        return requests;
    }

    private long valueOf(Measure measure, String label) {
        return measure.byCaller.get().entrySet().stream()
                .filter(each -> label.equals(OTHER)
                        ? !each.getKey().isEmpty() && !requestsByLabel.containsKey(each.getKey())
                        : label.equals(labelOf(each.getKey())))
                .mapToLong(Map.Entry::getValue)
                .sum();
    }

    @Override
    public void close() {
        rounds.close();
    }
}
