package dev.sortie.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.testing.Column;
import dev.sortie.testing.Deployment;
import dev.sortie.testing.Operation;
import dev.sortie.testing.Operation.Key;
import dev.sortie.testing.Response;
import dev.sortie.testing.Rows;
import dev.sortie.testing.Rows.Row;
import dev.sortie.testing.StoreJob;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Merge, unique, keep, drop and shuffle give the oracle's bytes by every way into the service. */
@Tag("slow")
@Timeout(180)
@ParameterizedClass
@ValueSource(ints = {1, 3})
class OperationsIT {
    private static final Operation MERGE = new Operation(
            new Rows(false, 50, 0, false),
            List.of(new Key(Column.NUMBER, false, false)),
            0,
            true,
            List.of(),
            "1",
            null);

    private final Deployment sortie;
    private final int replicas;

    OperationsIT(int replicas) throws IOException {
        this.replicas = replicas;
        sortie = Deployment.of(replicas);
    }

    @AfterEach
    void clear() {
        sortie.clear();
    }

    static IntStream seeds() {
        return IntStream.range(0, Integer.getInteger("seeds", 5));
    }

    /** There are more files than the fan-in. The first has only its header, and the fourth not even that. */
    @ParameterizedTest
    @MethodSource("seeds")
    void manyFiles(int index) throws IOException {
        int seed = 2 * index + replicas / 2;
        Operation operation = Operation.seeded(seed, 40, 100);
        List<List<Row>> files = operation.files(new Random(seed), 0, 900, 1, 0, 1500, 30, 200, 70, 0);
        List<String> texts = new ArrayList<>(textsOf(operation, files));
        texts.set(3, "");
        checkUploads(operation, files, texts);
        List<String> inputs = texts.stream().map(sortie::file).toList();
        checkInputs(operation, files, inputs);
        checkDirectory(operation, files, inputs, "&split-records=300");
        if (!operation.by().isEmpty()) {
            String field = operation.by().getFirst().column().field();
            checkDirectory(operation, files, inputs, "&split-records=300&split-by=" + field);
        }
    }

    /** Hardly two records are in one group, so that the second sort spills too. */
    @Test
    void inputThatSpills() throws IOException {
        Rows rows = new Rows(false, 100_000, 1500, true);
        List<Key> by = replicas == 1 ? List.of() : List.of(new Key(Column.TIME, true, true));
        Operation operation = new Operation(rows, by, 7, false, List.of(Column.IP), "2", null);
        List<List<Row>> files = operation.files(new Random(1), replicas == 1 ? 11_000 : 22_000, 1000);
        List<String> texts = textsOf(operation, files);
        checkUploads(operation, files, texts);
        checkInputs(operation, files, texts.stream().map(sortie::file).toList());
    }

    private static List<String> textsOf(Operation operation, List<List<Row>> files) {
        return files.stream().map(operation.rows()::text).toList();
    }

    private void checkUploads(Operation operation, List<List<Row>> files, List<String> texts) throws IOException {
        List<List<Row>> joined =
                List.of(operation.asInput(files.stream().flatMap(List::stream).toList()));
        List<String> body = textsOf(operation, joined);
        Response single = sortie.client().post("/v1/sort?" + operation.query(), body.getFirst());
        check("the single call", operation, joined, single.expect(200).text());
        checkKept("an upload", operation, joined, sortie.upload(operation.query(), body));
        checkKept("parts", operation, files, sortie.upload(operation.query(), texts));
    }

    private void checkInputs(Operation operation, List<List<Row>> files, List<String> inputs) throws IOException {
        checkKept("input", operation, files, sortie.run(operation.query(), inputs));
        StoreJob job = sortie.run(operation.query() + "&output=OUT/sorted", inputs);
        check("a file", operation, files, Files.readString(job.out().resolve("sorted")));
        checkCounts(operation, files, job);
    }

    private void checkDirectory(Operation operation, List<List<Row>> files, List<String> inputs, String split)
            throws IOException {
        StoreJob job = sortie.run(operation.query() + "&output=OUT/sorted/" + split, inputs);
        Path directory = job.out().resolve("sorted");
        String header = operation.rows().header();
        StringBuilder all = new StringBuilder(header);
        Set<Path> folders = new HashSet<>();
        for (JsonNode file : JsonMapper.shared()
                .readTree(directory.resolve("_manifest.json"))
                .get("files")) {
            Path path = directory.resolve(file.get("path").asString());
            String text = Files.readString(path);
            assertThat(text).startsWith(header);
            assertThat(file.get("records").asInt()).isLessThanOrEqualTo(300);
            all.append(text, header.length(), text.length());
            folders.add(path.getParent());
        }
        check(split, operation, files, all.toString());
        checkCounts(operation, files, job);
        if (split.contains("split-by")) {
            Column first = operation.by().getFirst().column();
            assertThat(folders)
                    .hasSameSizeAs(operation.result(files).stream()
                            .map(row -> row.rank(first))
                            .distinct()
                            .toList());
        }
    }

    private void checkKept(String way, Operation operation, List<List<Row>> files, StoreJob job) {
        check(way, operation, files, sortie.result(job).expect(200).text());
        checkCounts(operation, files, job);
    }

    private static void check(String way, Operation operation, List<List<Row>> files, String actual) {
        assertThat(actual.equals(operation.text(files)))
                .as("%s gives the result of %s", way, operation.query())
                .isTrue();
    }

    /** Under {@code unique}, the size of a kept result may be unknown. */
    private void checkCounts(Operation operation, List<List<Row>> files, StoreJob job) {
        JsonNode status = sortie.status(job);
        assertThat(status.get("inputRecords").asInt())
                .as(job.query())
                .isEqualTo(files.stream().mapToInt(List::size).sum());
        assertThat(status.get("invalidRecords").asLong()).as(job.query()).isEqualTo(operation.invalidRecords(files));
        if (operation.unique().isEmpty() || status.has("output") || status.has("outputRecords")) {
            assertThat(status.get("outputRecords").asInt())
                    .as(job.query())
                    .isEqualTo(operation.result(files).size());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "&output=OUT/sorted", "&output=OUT/sorted/&split-records=100", "&limit=1&unique=ip"})
    void aFileOutOfOrderIsNamedWithItsLine(String more) throws IOException {
        List<List<Row>> files = new ArrayList<>(MERGE.files(new Random(2), 500, 4000, 500));
        List<Row> unsorted = new ArrayList<>(files.get(1));
        unsorted.add(3500, unsorted.getFirst());
        files.set(1, unsorted);
        List<String> inputs = textsOf(MERGE, files).stream().map(sortie::file).toList();

        JsonNode problem = sortie.submit(MERGE.query() + more, inputs)
                .awaitFailure(sortie.replicas().getLast());

        assertThat(problem.get("code").asString()).isEqualTo("not-sorted");
        assertThat(problem.get("file").asString()).isEqualTo(inputs.get(1));
        assertThat(problem.get("line").asInt()).isEqualTo(3502);
        Response upload = sortie.client()
                .put("/v1/jobs/unsorted?" + MERGE.query(), MERGE.rows().text(unsorted));
        assertThat(upload.expectProblem(422, "not-sorted").json().get("line").asInt())
                .isEqualTo(3502);
    }

    @Test
    void mergesCompressedFilesAndEmptyOnes() throws IOException {
        List<List<Row>> files = MERGE.files(new Random(3), 3000, 0, 2000);
        List<String> inputs = new ArrayList<>();
        for (String text : textsOf(MERGE, files)) {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            try (OutputStream gzip = new GZIPOutputStream(bytes)) {
                gzip.write(text.getBytes(UTF_8));
            }
            inputs.add(sortie.file(bytes.toByteArray()));
        }
        checkInputs(MERGE, files, inputs);

        List<String> empty = List.of(sortie.file(""), sortie.file(""));
        sortie.result(sortie.run("merge=true", empty)).expectResult("");
        assertThat(sortie.run("merge=true&output=OUT/sorted", empty).out().resolve("sorted"))
                .isEmptyFile();
    }
}
