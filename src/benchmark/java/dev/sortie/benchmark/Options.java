package dev.sortie.benchmark;

import dev.sortie.benchmark.competitors.Peer;
import dev.sortie.benchmark.competitors.SortieInterface;
import dev.sortie.benchmark.measurements.Measurement;
import dev.sortie.benchmark.workloads.InputFiles;
import dev.sortie.benchmark.workloads.OperationWorkload;
import dev.sortie.benchmark.workloads.Workload;
import dev.sortie.benchmark.workloads.WorkloadGroup;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The benchmark's options: pairs of {@code --name value}, as listed in {@link #USAGE}. */
public record Options(
        InputFiles inputs,
        int warmUps,
        int rounds,
        List<Workload> workloads,
        List<SortieInterface> interfaces,
        List<Peer> peers,
        List<Measurement> probes,
        List<OperationWorkload> operations,
        Optional<String> memory,
        int jobs,
        int parts,
        Path jar,
        String python,
        List<String> jvmFlags) {
    static final String USAGE = """
            --size 1GB               of each input before compression, in powers of 1000: 500KB, 100MB, 1.5GB
            --seed 1                 of the generated inputs
            --dir target/benchmark   holds the inputs, which are kept, and all outputs and temporary files
            --warm-ups 1             untimed rounds of each workload
            --rounds 5               timed rounds; with 0 the inputs are made and nothing is run
            --only all               groups: %s; or workloads: %s
            --interfaces all         of Sortie: %s
            --peers all              %s; spark runs only if it is named
            --probes none            measured once, after the workloads: %s
            --operations all         of the operations probe: %s
            --memory default         of each replica in the increments and lookups probes, such as 256MB
            --jobs 100000            the number of jobs that the catalog probe creates and deletes
            --parts 2000             the part number whose cost the catalog probe compares with part 20
            --jar target/sortie.jar  the service
            --python python3         an interpreter that has Polars, which is left out otherwise
            --jvm-flag FLAG          for the service, to profile it; may be repeated
            A choice is all, none, or a comma-separated list of names, in which * is a wildcard.
            """.formatted(
                    ids(WorkloadGroup.values()),
                    ids(Workload.values()),
                    ids(SortieInterface.values()),
                    ids(Peer.values()),
                    ids(Measurement.values()),
                    ids(OperationWorkload.values()));

    private static final Pattern SIZE = Pattern.compile("(\\d+(?:\\.\\d+)?)([KMG])B");
    private static final Map<String, String> DEFAULTS = Map.ofEntries(
            Map.entry("--size", "1GB"),
            Map.entry("--seed", "1"),
            Map.entry("--dir", "target/benchmark"),
            Map.entry("--warm-ups", "1"),
            Map.entry("--rounds", "5"),
            Map.entry("--only", "all"),
            Map.entry("--interfaces", "all"),
            Map.entry("--peers", "all"),
            Map.entry("--probes", "none"),
            Map.entry("--operations", "all"),
            Map.entry("--memory", "default"),
            Map.entry("--jobs", "100000"),
            Map.entry("--parts", "2000"),
            Map.entry("--jar", "target/sortie.jar"),
            Map.entry("--python", "python3"));

    /** Throws {@link IllegalArgumentException} for an unknown option or an invalid value. */
    static Options parse(String... arguments) {
        var given = new HashMap<>(DEFAULTS);
        var jvmFlags = new ArrayList<String>();
        for (int i = 0; i < arguments.length; i += 2) {
            String name = arguments[i];
            if (i + 1 < arguments.length && name.equals("--jvm-flag")) {
                jvmFlags.add(arguments[i + 1]);
            } else if (i + 1 == arguments.length || given.replace(name, arguments[i + 1]) == null) {
                throw new IllegalArgumentException("Expected an option and its value at " + name);
            }
        }
        return new Options(
                new InputFiles(
                        Path.of(given.get("--dir")).toAbsolutePath().normalize(),
                        Long.parseLong(given.get("--seed")),
                        bytes(given.get("--size"))),
                Integer.parseUnsignedInt(given.get("--warm-ups")),
                Integer.parseUnsignedInt(given.get("--rounds")),
                select(given.get("--only"), Workload.values(), workload -> Stream.of(workload, workload.group)),
                select(given.get("--interfaces"), SortieInterface.values()),
                peers(given.get("--peers")),
                select(given.get("--probes"), Measurement.values()),
                select(given.get("--operations"), OperationWorkload.values()),
                Optional.of(given.get("--memory")).filter(memory -> !memory.equals("default")),
                Integer.parseUnsignedInt(given.get("--jobs")),
                Integer.parseUnsignedInt(given.get("--parts")),
                Path.of(given.get("--jar")),
                given.get("--python"),
                jvmFlags);
    }

    /** The service's setting for {@code --memory}, or none. */
    public List<String> memorySettings() {
        return memory.map(size -> "--sortie.memory=" + size).stream().toList();
    }

    /** The name of an enum constant in options and reports: {@code SINGLE_CALL} is {@code single-call}. */
    public static String id(Enum<?> choice) {
        return choice.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    private static String ids(Enum<?>[] choices) {
        return String.join(", ", Stream.of(choices).map(Options::id).toList());
    }

    private static long bytes(String size) {
        var parts = SIZE.matcher(size);
        if (!parts.matches()) {
            throw new IllegalArgumentException("Write the size like 100MB or 1GB, not " + size);
        }
        int digits = 3 * ("KMG".indexOf(parts.group(2)) + 1);
        return new BigDecimal(parts.group(1)).movePointRight(digits).longValue();
    }

    /** Spark takes long to fetch and to run, so neither {@code all} nor a wildcard selects it. */
    private static List<Peer> peers(String selection) {
        boolean namesSpark = List.of(selection.split(",")).contains(id(Peer.SPARK));
        return select(selection, Peer.values()).stream()
                .filter(peer -> peer != Peer.SPARK || namesSpark)
                .toList();
    }

    private static <T extends Enum<T>> List<T> select(String selection, T[] choices) {
        return select(selection, choices, Stream::of);
    }

    /** Returns the {@code choices} for which any of the {@code names} matches a pattern in {@code selection}. */
    private static <T extends Enum<T>> List<T> select(
            String selection, T[] choices, Function<T, Stream<Enum<?>>> names) {
        if (selection.equals("none")) {
            return List.of();
        }
        var selected = new ArrayList<T>();
        for (String name : selection.split(",")) {
            String pattern = name.equals("all") ? ".*" : name.replace("*", ".*");
            if (!selected.addAll(Stream.of(choices)
                    .filter(choice -> names.apply(choice).map(Options::id).anyMatch(id -> id.matches(pattern)))
                    .toList())) {
                throw new IllegalArgumentException(name + " is not one of " + ids(choices));
            }
        }
        return selected.stream().distinct().sorted().toList();
    }
}
