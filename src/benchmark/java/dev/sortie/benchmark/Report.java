package dev.sortie.benchmark;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Prints the results as Markdown. */
record Report(Options options, List<Contender> contenders, List<Result> results) {
    /** A column of numbers, with gaps. */
    private record Figures(String heading, Function<Result, OptionalDouble> value) {}

    void print() {
        List<Contender> compared = contenders.stream().allMatch(Contender::isSortie)
                ? List.of()
                : contenders.stream().filter(Contender::isSortie).toList();
        var columns = new ArrayList<Figures>();
        for (Contender contender : contenders) {
            columns.add(new Figures(contender.name(), result -> result.median(contender)));
        }
        for (Contender sortie : compared) {
            columns.add(new Figures("fastest peer / " + sortie.name(), result -> result.ratio(sortie)));
        }
        System.out.println();
        printRow("workload", columns.stream().map(Figures::heading));
        printRow("---", columns.stream().map(_ -> "---:"));
        for (Result result : results) {
            printRow(
                    result.workload().title,
                    columns.stream().map(column -> number(column.value().apply(result))));
        }
        compared.forEach(this::printMeans);
        printConditions();
    }

    private void printMeans(Contender sortie) {
        printMean(sortie, "of the headline", Workload::isHeadline);
        for (Group group : Group.values()) {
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

    private void printMean(Contender sortie, String which, Predicate<Workload> counts) {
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
