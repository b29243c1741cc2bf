package dev.sortie.job.execution;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.sortie.engine.Body;
import dev.sortie.engine.Engine;
import dev.sortie.engine.SortRequest;
import dev.sortie.job.catalog.TaskResult;
import dev.sortie.job.request.Parameters;
import dev.sortie.job.request.SortParameters;
import dev.sortie.record.codec.Codec;
import dev.sortie.record.codec.Compressed;
import dev.sortie.runtime.error.Problem;
import dev.sortie.runtime.error.ProblemException;
import dev.sortie.testing.ExpectedOutput;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Wherever the input is cut into tasks, a job gives the same records, or the same error at the same line. */
@Tag("slow")
@Timeout(300)
class SplitEdgeIT {
    private static final String BOM = "\uFEFF";
    private static final String OUTPUT = "&input=lake/in/&output=lake/out/sorted";

    /** Each is the second cell of a row. Read from one of their inner lines on, they look like rows, good or bad. */
    private static final List<String> CELLS = List.of(
            "a",
            "\"b\n1,c\n2,d\"",
            "\"\n\"",
            "\"x\"\"\n3,\"\"y\"",
            "\"\nnot a number,e\nk,v\n\"",
            "5\" nail",
            "\"\"",
            "\"\n# f\n4,\"");

    @TempDir
    Path root;

    private int cuts;
    private int wrongGuesses;
    private int falseErrors;

    /** A null key is an empty cell. */
    private record Row(Integer key, String text) {}

    /** A file's text, in which any cut may fall between {@code header} and {@code tail}. */
    private record Table(String header, String body, String tail) {
        String text() {
            return header + body + tail;
        }
    }

    /** {@code expected} is the output, or the start of the error's sentence. */
    private record Sample(String name, String query, List<Table> files, String expected) {
        @Override
        public String toString() {
            return name;
        }
    }

    private static List<Row> rows(int seed, String lineEnd) {
        Random random = new Random(seed);
        List<String> cells = new ArrayList<>(CELLS);
        Collections.shuffle(cells, random);
        return cells.stream()
                .map(cell -> {
                    Integer key = random.nextInt(6) == 0 ? null : random.nextInt(4);
                    return new Row(key, ((key == null ? "" : key) + "," + cell + "\n").replace("\n", lineEnd));
                })
                .toList();
    }

    private static String text(List<Row> rows) {
        return rows.stream().map(Row::text).collect(Collectors.joining());
    }

    private static List<Row> sorted(List<List<Row>> lists) {
        return sorted(lists, Comparator.nullsLast(Comparator.naturalOrder()));
    }

    private static List<Row> sorted(List<List<Row>> lists, Comparator<Integer> order) {
        return lists.stream()
                .flatMap(List::stream)
                .sorted(Comparator.comparing(Row::key, order))
                .toList();
    }

    private static Table table(String header, String body) {
        return new Table(header, body, "");
    }

    static Stream<Sample> orders() {
        List<Row> rows = rows(1, "\n");
        List<Row> sorted = sorted(List.of(rows));
        List<Table> file = List.of(table("k,v\n", text(rows)));
        Set<Integer> seen = new HashSet<>();
        List<Row> descending = sorted(List.of(rows), Comparator.nullsFirst(Comparator.reverseOrder()));
        return Stream.of(
                new Sample("quoted line breaks", "by=k:number", file, "k,v\n" + text(sorted)),
                new Sample("desc, nulls first", "by=k:number:desc:nulls-first", file, "k,v\n" + text(descending)),
                new Sample("limit", "by=k:number&limit=3", file, "k,v\n" + text(sorted.subList(0, 3))),
                new Sample(
                        "unique",
                        "by=k:number&unique=true",
                        file,
                        "k,v\n"
                                + text(sorted.stream()
                                        .filter(row -> row.key() == null || seen.add(row.key()))
                                        .toList())),
                new Sample(
                        "invalid=last",
                        "by=k:number&invalid=last",
                        List.of(table("k,v\n", "z,1\n" + text(rows) + "y,\"2\n\"\n")),
                        "k,v\n" + text(sorted) + "z,1\ny,\"2\n\"\n"));
    }

    static Stream<Sample> layouts() {
        List<Row> a = rows(2, "\n");
        List<Row> b = rows(3, "\n");
        List<Row> crlf = rows(4, "\r\n");
        String both = text(sorted(List.of(a, b)));
        String preamble = "Report of the day\n\nk,v\n";
        List<Row> huge = List.of(new Row(2, "2,\"" + "1,long\n".repeat(40) + "\"\n"), new Row(1, "1,short\n"));
        List<Row> filler = Collections.nCopies(1400, new Row(9, "9," + "f".repeat(97) + "\n"));
        return Stream.of(
                new Sample(
                        "a BOM, CRLF and no final line end",
                        "by=k:number",
                        List.of(table(BOM + "k,v\r\n", text(crlf).stripTrailing())),
                        BOM + "k,v\r\n" + text(sorted(List.of(crlf)))),
                new Sample(
                        "a preamble and repeated headers",
                        "by=k:number",
                        List.of(table(preamble, text(a) + "k,v\n" + BOM + "k,v\n" + text(b))),
                        preamble + both),
                new Sample(
                        "no header", "by=1:number&header=false", List.of(table("", text(a)), table("", text(b))), both),
                new Sample(
                        "comments",
                        "by=k:number&comment=#",
                        List.of(
                                table("# top\nk,v\n", text(a) + "# an odd,\" quote\n"),
                                table("# second\nk,v\n", "# third\n" + text(b))),
                        "# top\nk,v\n# an odd,\" quote\n# second\n# third\n" + both),
                new Sample(
                        "empty and header-only files",
                        "by=k:number",
                        List.of(
                                table("", ""),
                                table("k,v\n", text(a).stripTrailing()),
                                table("k,v\n", ""),
                                table("", ""),
                                table(BOM + "k,v\n", text(b))),
                        "k,v\n" + both),
                new Sample(
                        "one huge record",
                        "by=k:number",
                        List.of(table("k,v\n", text(huge))),
                        "k,v\n" + text(huge.reversed())),
                new Sample(
                        "a footer",
                        "by=k:number&footer=1",
                        List.of(new Table("k,v\n", text(a), text(filler) + "Total,7\n")),
                        "k,v\n" + text(sorted(List.of(a, filler))) + "Total,7\n"));
    }

    static Stream<Sample> errors() {
        String a = text(rows(5, "\n"));
        String crlf = text(rows(6, "\r\n"));
        return Stream.of(
                error("two invalid values", List.of(), "Title\n\nk,v\n", a + "k,v\n", "bad,1\n1,a\nworse,2\n"),
                error(
                        "an invalid value in a later file",
                        List.of(table("k,v\n", a)),
                        "k,v\r\n",
                        crlf,
                        "bad,1\r\n1,a\r\n"),
                error("a quote that is never closed", List.of(), "k,v\n", a, "1,\"open\n2,a\n3,b\n4,c\n"),
                error("a record that is too long", List.of(), "k,v\n", a, "1," + "x".repeat(40_000) + "\n2,a\n"));
    }

    /** The error is in the first line of {@code bad}. */
    private static Sample error(String name, List<Table> earlier, String header, String good, String bad) {
        int cuttable = Math.min(bad.length(), 40);
        Table last = new Table(header, good + bad.substring(0, cuttable), bad.substring(cuttable));
        String place = "lake/in/" + earlier.size() + ".csv, line "
                + ((header + good).lines().count() + 1) + ": ";
        return new Sample(
                name,
                "by=k:number",
                Stream.concat(earlier.stream(), Stream.of(last)).toList(),
                place);
    }

    /** Even cuts within a line, which the planner never makes, must be put right. */
    @ParameterizedTest
    @MethodSource({"orders", "layouts", "errors"})
    void cutsAtEveryOffset(Sample sample) throws IOException {
        List<Long> offsets = new ArrayList<>();
        long total = 0;
        for (Table file : sample.files()) {
            long start = total + file.header().getBytes(UTF_8).length;
            total += file.text().getBytes(UTF_8).length;
            LongStream.rangeClosed(start + 1, total - file.tail().length()).forEach(offsets::add);
        }
        try (SimulatedCluster cluster = new SimulatedCluster(root, 3, 1 << 20)) {
            write(cluster, sample.files());
            for (long offset : offsets) {
                Random random = new Random(offset);
                SortedSet<Long> bounds = new TreeSet<>(List.of(0L, offset, total));
                random.ints(offset % 3, 0, offsets.size())
                        .mapToObj(offsets::get)
                        .forEach(bounds::add);
                cluster.forcedBounds = List.copyOf(bounds);
                check(cluster, sample, random);
            }
        }
        report(sample.name());
        assertThat(wrongGuesses).isPositive();
        assertThat(falseErrors > 0 || sample.query().contains("invalid=last"))
                .as("a wrong guess has met an error")
                .isTrue();
    }

    /** The planner makes no cut in a file's last 8 KB. A longer first row moves its wanted cuts over every offset. */
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 5})
    void thePlannerCutsAtEveryOffset(int replicas) throws IOException {
        int taskSize = 8 + 4 * replicas;
        String lineEnd = replicas % 2 == 0 ? "\r\n" : "\n";
        try (SimulatedCluster cluster = new SimulatedCluster(root, replicas, taskSize)) {
            for (int shift = 0; shift < taskSize; shift++) {
                List<Row> rows = new ArrayList<>(List.of(new Row(1, "1,s" + "s".repeat(shift) + lineEnd)));
                rows.addAll(rows(replicas, lineEnd));
                rows.addAll(Collections.nCopies(82, new Row(2, "2," + "f".repeat(98) + lineEnd)));
                List<Table> files = List.of(table("k,v" + lineEnd, text(rows)));
                write(cluster, files);
                cluster.submit("by=k:number" + OUTPUT);
                checkEnd(
                        cluster,
                        new Sample("", "", files, "k,v" + lineEnd + text(sorted(List.of(rows)))),
                        new Random(shift));
            }
        }
        report("planned on " + replicas);
        assertThat(cuts).isGreaterThan(3 * taskSize);
        assertThat(wrongGuesses).isPositive();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 5})
    void cutsOnlyThosePlainAmongCompressedUtf16AndArrayFiles(int replicas) throws IOException {
        Random random = new Random(replicas);
        List<List<Row>> files = IntStream.range(0, 6)
                .mapToObj(file -> IntStream.range(0, 700)
                        .mapToObj(row -> {
                            int key = random.nextInt(50);
                            return new Row(key, "{\"k\":%d,\"v\":\"é%d-%d\"}\n".formatted(key, file, row));
                        })
                        .toList())
                .toList();
        try (SimulatedCluster cluster = new SimulatedCluster(root, replicas, 1000)) {
            Path in = write(cluster, List.of());
            // Each encoding comes first once. The first file settles the format, so arrays come in a round of their
            // own.
            for (int round = 0; round <= 4; round++) {
                for (int file = 0; file < files.size(); file++) {
                    String lines = text(files.get(file));
                    String text = round < 4 ? lines : "[\n" + lines.strip().replace("\n", ",\n") + "]";
                    Files.write(
                            in.resolve(String.valueOf(file)),
                            switch ((round + file) % 4) {
                                case 0 -> Compressed.compress(Codec.GZIP, text);
                                case 1 -> (BOM + text).getBytes(UTF_16LE);
                                case 2 -> Compressed.compress(Codec.ZSTD, text);
                                default -> text.getBytes(UTF_8);
                            });
                }
                cluster.submit("by=k" + OUTPUT);
                assertThat(cluster.finish(random).problem()).isNull();
                assertThat(Files.readString(cluster.lake.resolve("out/sorted")).replace(BOM, ""))
                        .isEqualTo(text(sorted(files)));
                int tasks = cluster.manifest().execution().totals().sorts().total();
                assertThat(tasks > files.size()).as("a file was cut").isEqualTo(round < 4);
            }
        }
    }

    private static Path write(SimulatedCluster cluster, List<Table> files) throws IOException {
        Path in = Files.createDirectories(cluster.lake.resolve("in"));
        for (int index = 0; index < files.size(); index++) {
            Files.writeString(in.resolve(index + ".csv"), files.get(index).text());
        }
        return in;
    }

    private void check(SimulatedCluster cluster, Sample sample, Random random) throws IOException {
        cluster.submit(sample.query() + OUTPUT);
        checkEnd(cluster, sample, random);
    }

    private void checkEnd(SimulatedCluster cluster, Sample sample, Random random) throws IOException {
        Set<Long> starts = new HashSet<>();
        cluster.onStep = _ -> cluster.manifest().execution().sorts().forEach(task -> starts.add(task.from()));
        Problem problem = cluster.finish(random).problem();
        if (problem == null) {
            assertThat(Files.readString(cluster.lake.resolve("out/sorted")))
                    .as("cut at %s", starts)
                    .isEqualTo(sample.expected());
        } else {
            Problem single = errorOfSingleCall(cluster.network, sample);
            assertThat(problem.sentence()).as("cut at %s", starts).isEqualTo(sample.expected() + single.detail());
            assertThat(problem.line()).isEqualTo(single.line());
            assertThat(ExpectedOutput.everythingIn(cluster.lake.resolve("out"))).isEmpty();
        }
        List<Long> planned = ((TaskResult.Planned) cluster.results.getFirst()).bounds();
        int sorts = 0;
        for (TaskResult result : cluster.results) {
            if (result instanceof TaskResult.Sorted sorted) {
                Problem met = sorted.output().problem();
                falseErrors += met != null && (problem == null || !met.detail().equals(problem.detail())) ? 1 : 0;
                sorts++;
            }
        }
        cuts += planned.size() - 2;
        wrongGuesses += Math.max(0, sorts - (planned.size() - 1));
    }

    private static Problem errorOfSingleCall(Engine engine, Sample sample) {
        SortRequest request = SortParameters.parse(new Parameters(ExpectedOutput.parse(sample.query())));
        byte[] file = sample.files().getLast().text().getBytes(UTF_8);
        Body body = new Body(new ByteArrayInputStream(file), file.length, "text/csv");
        ProblemException error =
                catchThrowableOfType(ProblemException.class, () -> engine.sort(request, body, (_, _, _) -> {}));
        assertThat(error).as("the error of the single call").isNotNull();
        return error.problem();
    }

    private void report(String name) {
        System.out.printf("%s: %d cuts, %d tasks run again, %d false errors%n", name, cuts, wrongGuesses, falseErrors);
    }
}
