package dev.sortie.benchmark.report;

import com.sun.management.OperatingSystemMXBean;
import dev.sortie.benchmark.Options;
import dev.sortie.benchmark.competitors.Competitor;
import dev.sortie.benchmark.measurements.Timings;
import dev.sortie.benchmark.measurements.WorkloadResult;
import dev.sortie.benchmark.workloads.Workload;
import dev.sortie.benchmark.workloads.WorkloadGroup;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Prints the results as Markdown. */
public record MarkdownReport(Options options, List<Competitor> competitors, List<WorkloadResult> results) {
    /** A column of the table. A cell is empty if the competitor skipped that workload. */
    private record ReportColumn(String heading, Function<WorkloadResult, OptionalDouble> value) {}

    public void print() {
        List<Competitor> compared = competitors.stream().noneMatch(Timings::isRanked)
                ? List.of()
                : competitors.stream().filter(Competitor::isSortie).toList();
        var columns = new ArrayList<ReportColumn>();
        for (Competitor competitor : competitors) {
            columns.add(new ReportColumn(competitor.name(), result -> result.median(competitor)));
        }
        for (Competitor sortie : compared) {
            columns.add(new ReportColumn("fastest peer / " + sortie.name(), result -> result.ratio(sortie)));
        }
        if (results.stream().anyMatch(result -> result.sparkRatio().isPresent())) {
            columns.add(new ReportColumn("Spark / Sortie store, cluster", WorkloadResult::sparkRatio));
        }
        System.out.println();
        printRow("workload", columns.stream().map(ReportColumn::heading));
        printRow("---", columns.stream().map(_ -> "---:"));
        for (WorkloadResult result : results) {
            printRow(
                    result.workload().title,
                    columns.stream().map(column -> number(column.value().apply(result))));
        }
        compared.forEach(this::printMeans);
        WorkloadResult.headlineSparkRatio(results)
                .ifPresent(mean -> System.out.printf(
                        Locale.ROOT,
                        "%nGeometric mean of Spark / Sortie store, cluster, over the headline: %.2f%n",
                        mean));
        printConditions();
    }

    private void printMeans(Competitor sortie) {
        printMean(sortie, "of the headline", Workload::isHeadline);
        for (WorkloadGroup group : WorkloadGroup.values()) {
            printMean(sortie, "of the group " + Options.id(group), workload -> workload.group == group);
        }
        printMean(sortie, "of all rows", _ -> true);
        List<String> slower = results.stream()
                .filter(result -> result.ratio(sortie).orElse(1) < 1)
                .map(result -> Options.id(result.workload()))
                .toList();
        System.out.printf(
                Locale.ROOT,
                "%nRows in which %s is slower than the fastest peer: %d %s%n",
                sortie.name(),
                slower.size(),
                slower);
    }

    private void printMean(Competitor sortie, String which, Predicate<Workload> counts) {
        var logarithms = results.stream()
                .filter(result -> counts.test(result.workload()))
                .flatMapToDouble(result -> result.ratio(sortie).stream())
                .map(Math::log)
                .summaryStatistics();
        if (logarithms.getCount() > 0) {
            System.out.printf(
                    Locale.ROOT,
                    "%nGeometric mean for %s, over the %d ratios %s: %.2f%n",
                    sortie.name(),
                    logarithms.getCount(),
                    which,
                    Math.exp(logarithms.getAverage()));
        }
    }

    private void printConditions() {
        var machine = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
        System.out.printf(
                Locale.ROOT,
                "%nSeconds, median of %d rounds; inputs of %,d bytes, seed %d. %d %s cores, %d GiB, %s %s, Java %s.%n",
                options.rounds(),
                options.inputs().size(),
                options.inputs().seed(),
                machine.getAvailableProcessors(),
                machine.getArch(),
                machine.getTotalMemorySize() >> 30,
                machine.getName(),
                machine.getVersion(),
                Runtime.version());
        if (!options.jvmFlags().isEmpty()) {
            System.out.println("Sortie ran with " + String.join(" ", options.jvmFlags()));
        }
    }

    private static void printRow(String title, Stream<String> cells) {
        System.out.println("| " + title + " | " + String.join(" | ", cells.toList()) + " |");
    }

    private static String number(OptionalDouble value) {
        return value.isPresent() ? String.format(Locale.ROOT, "%.3g", value.getAsDouble()) : "";
    }
}
