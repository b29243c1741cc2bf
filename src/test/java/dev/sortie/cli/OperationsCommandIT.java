package dev.sortie.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.cli.Commands.Outcome;
import dev.sortie.testing.Column;
import dev.sortie.testing.Operation;
import dev.sortie.testing.Operation.Key;
import dev.sortie.testing.Rows;
import dev.sortie.testing.Rows.Row;
import dev.sortie.testing.S3Proxy;
import dev.sortie.testing.Service;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Merge, unique, keep, drop and shuffle give the oracle's bytes through the command. */
@Tag("slow")
@Timeout(180)
class OperationsCommandIT {
    private static final Operation MERGE = new Operation(
            new Rows(false, 50, 100, false), List.of(new Key(Column.TIME, true, false)), 0, true, List.of(), "1", null);

    @TempDir
    Path home;

    private Commands sortie;

    @BeforeEach
    void configure() {
        sortie = new Commands(home, Map.of());
    }

    static IntStream seeds() {
        return IntStream.range(0, Integer.getInteger("seeds", 5)).map(index -> 10 + index);
    }

    /** Writes the files, and returns their names. Of those without records, every other one lacks a header too. */
    private String write(Operation operation, List<List<Row>> files) throws IOException {
        List<String> names = new ArrayList<>();
        for (List<Row> file : files) {
            String name = "in" + names.size();
            boolean blank = file.isEmpty() && names.size() % 2 == 0;
            Files.writeString(home.resolve(name), blank ? "" : operation.rows().text(file));
            names.add(name);
        }
        return String.join(" ", names);
    }

    private static void check(Outcome outcome, String expected) {
        assertThat(outcome.code()).as(outcome.error()).isZero();
        assertThat(outcome.out().equals(expected))
                .as("the result is whole and right")
                .isTrue();
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void hereAndOnAServer(int seed) throws Exception {
        Operation operation = Operation.seeded(seed, 300, 2000);
        List<List<Row>> files = operation.files(new Random(seed), 0, 0, 7000, 1, 0, 0, 1500, 30);
        String sort = "sort " + write(operation, files) + " " + operation.options();
        check(sortie.run(sort + " -S 16M"), operation.text(files));
        check(sortie.run(sort + " --server " + Service.shared().uri("")), operation.text(files));
    }

    @Test
    void mergesStandardInputCompressedFilesAndObjects() throws Exception {
        S3Proxy s3 = S3Proxy.shared();
        List<List<Row>> files = MERGE.files(new Random(1), 3000, 2000, 2500, 100);
        try (OutputStream gzip = new GZIPOutputStream(Files.newOutputStream(home.resolve("a.gz")))) {
            gzip.write(MERGE.rows().text(files.get(0)).getBytes(UTF_8));
        }
        s3.put("merge/in/1", MERGE.rows().text(files.get(2)));
        s3.put("merge/in/2", MERGE.rows().text(files.get(3)));
        Commands withS3 = new Commands(home, s3.environment());

        Process process = withS3.start(
                "sort a.gz - s3://%s/merge/in/* -o s3://%<s/merge/out ".formatted(S3Proxy.BUCKET) + MERGE.options());
        try (OutputStream input = process.getOutputStream()) {
            input.write(MERGE.rows().text(files.get(1)).getBytes(UTF_8));
        }

        check(withS3.outcome(process), "");
        assertThat(s3.text("merge/out").equals(MERGE.text(files))).isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"-o results/sorted", "-o results/sorted/ --split-records 100", "-o results/sorted --server URL"})
    void aFileOutOfOrderIsNamedAndLeavesNoOutput(String output) throws Exception {
        List<List<Row>> files = new ArrayList<>(MERGE.files(new Random(2), 500, 9000, 500));
        List<Row> unsorted = new ArrayList<>(files.get(1));
        unsorted.add(8500, unsorted.getFirst());
        files.set(1, unsorted);
        Path out = Files.createDirectory(home.resolve("results"));
        String target = output.replace("URL", Service.shared().uri("").toString());

        Outcome outcome = sortie.run("sort " + write(MERGE, files) + " " + MERGE.options() + " " + target);

        assertThat(outcome.code()).isNotZero();
        assertThat(outcome.error()).contains("in1", "8502");
        assertThat(out).isEmptyDirectory();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", " --server URL"})
    void saysHowManyRecordsItHasDropped(String server) throws Exception {
        Files.writeString(home.resolve("in.csv"), "a\n2\n1x\n1\n");
        Outcome outcome = sortie.run("sort in.csv --by a:number --invalid drop"
                + server.replace("URL", Service.shared().uri("").toString()));
        assertThat(outcome.code()).isZero();
        assertThat(outcome.error()).isEqualTo("sortie: left out 1 invalid record\n");
    }

    @Test
    void anEmptyListOfFieldsIsNotTakenForAllKeys() throws Exception {
        assertThat(sortie.run("sort --by 1 --unique=").error()).contains("--unique= needs a value");
    }
}
