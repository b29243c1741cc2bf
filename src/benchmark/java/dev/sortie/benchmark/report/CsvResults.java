package dev.sortie.benchmark.report;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.util.stream.Collectors.joining;

import com.sun.management.OperatingSystemMXBean;
import dev.sortie.benchmark.Options;
import dev.sortie.benchmark.competitors.Competitor;
import dev.sortie.benchmark.competitors.SortieInterface;
import dev.sortie.benchmark.measurements.FigureSink;
import dev.sortie.benchmark.measurements.Measurement;
import dev.sortie.benchmark.measurements.WorkloadResult;
import dev.sortie.benchmark.workloads.Workload;
import dev.sortie.benchmark.workloads.WorkloadGroup;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Writes every figure of a run to a CSV file, one per row, merging with the rows already there. {@code
 * docs/performance.md} describes the columns.
 *
 * <p>The first three columns (workload, size and subject) form a key. A run replaces all old rows of each key that it
 * measures and keeps the others, so a new time never appears beside a ratio computed from an old one.
 */
public final class CsvResults {
    private static final String HEADER =
            "workload,size_bytes,subject,metric,value,fastest_peer,version,seed,warm_ups,rounds,date,machine,java,jvm_flags";
    private static final int COLUMNS = HEADER.split(",").length;

    /** Runs differ by several percent, so more digits would only be noise. */
    private static final MathContext PRECISION = new MathContext(4);

    private final Path file;
    private final Options options;

    /** The lines to write, by key, in the order of the file. */
    private final Map<String, List<String>> lines = new LinkedHashMap<>();

    /** The lines that this run has added, by key and then by metric. */
    private final Map<String, Map<String, String>> added = new HashMap<>();

    /** Reads {@code file} if it exists. Throws if it has another format, rather than overwrite it later. */
    public CsvResults(Path file, Options options) throws IOException {
        this.file = file;
        this.options = options;
        List<String> existing = Files.exists(file) ? Files.readAllLines(file) : List.of();
        if (!existing.isEmpty() && !existing.getFirst().equals(HEADER)) {
            throw new IOException(file + " does not start with the header " + HEADER);
        }
        for (String line :
                existing.stream().skip(1).filter(row -> !row.isBlank()).toList()) {
            // Only the last column can be quoted.
            String[] cells = line.split(",", COLUMNS);
            if (cells.length < COLUMNS) {
                throw new IOException(file + " has a row with fewer than " + COLUMNS + " columns: " + line);
            }
            lines.computeIfAbsent(key(cells[0], cells[1], cells[2]), _ -> new ArrayList<>())
                    .add(line);
        }
    }

    /** Adds each competitor's median time, and the ratio of each Sortie interface to the fastest peer. */
    public void add(WorkloadResult result) {
        String fastestPeer = result.fastestPeer().map(Competitor::id).orElse("");
        for (Competitor competitor : result.seconds().keySet()) {
            String key = key(Options.id(result.workload()), size(), competitor.id());
            put(key, "seconds", result.median(competitor).orElseThrow(), "", competitor.version());
            if (competitor.isSortie()) {
                result.ratio(competitor).ifPresent(ratio -> put(key, "ratio", ratio, fastestPeer, ""));
            }
        }
        result.sparkRatio().ifPresent(ratio -> putSparkRatio(Options.id(result.workload()), ratio));
    }

    /** Adds the geometric means of the ratios: for the headline, for each group and for all workloads. */
    public void addMeans(List<Competitor> competitors, List<WorkloadResult> results) {
        for (Competitor sortie :
                competitors.stream().filter(Competitor::isSortie).toList()) {
            addMean("headline", Workload::isHeadline, sortie, results);
            for (WorkloadGroup group : WorkloadGroup.values()) {
                addMean(Options.id(group), workload -> workload.group == group, sortie, results);
            }
            addMean("all", _ -> true, sortie, results);
        }
        WorkloadResult.headlineSparkRatio(results).ifPresent(mean -> putSparkRatio("mean:headline", mean));
    }

    private void putSparkRatio(String workload, double ratio) {
        put(key(workload, size(), Options.id(SortieInterface.STORE_CLUSTER)), "spark_ratio", ratio, "", "");
    }

    /** Adds nothing unless a peer ran every workload of the set, so a partial run cannot replace a full run's mean. */
    private void addMean(String name, Predicate<Workload> set, Competitor sortie, List<WorkloadResult> results) {
        List<WorkloadResult> compared = results.stream()
                .filter(result ->
                        set.test(result.workload()) && result.fastestPeer().isPresent())
                .toList();
        if (compared.size() == Stream.of(Workload.values()).filter(set).count()) {
            compared.stream()
                    .flatMapToDouble(result -> result.ratio(sortie).stream())
                    .map(Math::log)
                    .average()
                    .ifPresent(mean -> put(key("mean:" + name, size(), sortie.id()), "ratio", Math.exp(mean), "", ""));
        }
    }

    /** Returns a sink that adds the figures of {@code measurement}. */
    public FigureSink sink(Measurement measurement) {
        String size = measurement.dependsOnSize() ? size() : "";
        return (subject, metric, value) ->
                put(key("probe:" + Options.id(measurement), size, subject), metric, value, "", "");
    }

    /** Replaces the file atomically, so that an interrupted run cannot destroy earlier results. */
    public void save() throws IOException {
        Path partial = Path.of(file + ".partial");
        Files.write(
                partial,
                Stream.concat(Stream.of(HEADER), lines.values().stream().flatMap(List::stream))
                        .toList());
        Files.move(partial, file, ATOMIC_MOVE);
    }

    private void put(String key, String metric, double value, String fastestPeer, String version) {
        String number = Double.isFinite(value)
                ? BigDecimal.valueOf(value).round(PRECISION).toPlainString()
                : "";
        Map<String, String> byMetric = added.computeIfAbsent(key, _ -> new LinkedHashMap<>());
        byMetric.put(metric, String.join(",", key, metric, number, fastestPeer, version, conditions()));
        lines.put(key, List.copyOf(byMetric.values()));
    }

    /** The columns from {@code seed} to {@code jvm_flags}. */
    private String conditions() {
        var system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
        String machine = system.getAvailableProcessors() + " " + system.getArch() + " cores; "
                + (system.getTotalMemorySize() >> 30) + " GiB";
        String flags =
                String.join(" ", options.jvmFlags()).replace("\"", "\"\"").replaceAll("\\R", " ");
        return Stream.of(
                        options.inputs().seed(),
                        options.warmUps(),
                        options.rounds(),
                        LocalDate.now(ZoneOffset.UTC),
                        machine,
                        Runtime.version(),
                        flags.isEmpty() ? "" : '"' + flags + '"')
                .map(String::valueOf)
                .collect(joining(","));
    }

    private String size() {
        return String.valueOf(options.inputs().size());
    }

    private static String key(String workload, String size, String subject) {
        return String.join(",", workload, size, subject);
    }
}
