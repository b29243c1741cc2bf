package dev.sortie.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sortie.testing.Column;
import dev.sortie.testing.Deployment;
import dev.sortie.testing.Operation;
import dev.sortie.testing.Operation.Key;
import dev.sortie.testing.Response;
import dev.sortie.testing.Rows;
import dev.sortie.testing.Rows.Row;
import dev.sortie.testing.StoreJob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A job as {@code input} shares its runs if that gives the bytes of sorting its result again, and only then. */
@Tag("slow")
@Timeout(180)
@ParameterizedClass
@ValueSource(ints = {1, 3})
class SharedRunsIT {
    /** So few values that each record ties with many others, in every run. */
    private static final Rows ROWS = new Rows(false, 12, 100, false);

    private static final Operation SORT =
            Operation.sort(ROWS, new Key(Column.NUMBER, true, false), new Key(Column.TEXT, false, true));

    private final Deployment sortie;
    private final Random random = new Random(1);

    /** A name for {@code input}, with the records that it stands for. */
    private record Source(String name, List<Row> rows) {}

    SharedRunsIT(int replicas) throws IOException {
        sortie = Deployment.of(replicas);
    }

    @AfterEach
    void clear() {
        sortie.clear();
    }

    private Source file(int count) {
        List<Row> rows = ROWS.make(count, random);
        return new Source(sortie.file(ROWS.text(rows)), rows);
    }

    private Source uploaded(Operation operation, Integer... sizes) throws IOException {
        List<List<Row>> parts = operation.files(random, sizes);
        StoreJob job =
                sortie.upload(operation.query(), parts.stream().map(ROWS::text).toList());
        return new Source("job:" + job.id(), operation.result(parts));
    }

    /** Runs a job, and checks its result, a page, and that it has sorted so many records and no more. */
    private Source add(Operation operation, long sorted, Source... sources) throws IOException {
        StoreJob job = sortie.run(
                operation.query(), Stream.of(sources).map(Source::name).toList());
        List<Row> rows = operation.result(Stream.of(sources).map(Source::rows).toList());
        sortie.result(job).expectResult(ROWS.text(rows));
        int offset = random.nextInt(rows.size());
        sortie.client()
                .get(job.path() + "/result?limit=40&offset=" + offset)
                .expectResult(ROWS.text(rows.stream().skip(offset).limit(40).toList()));
        assertThat(recordsSorted(job)).as("the records that were sorted").isEqualTo(sorted);
        if (operation.unique().isEmpty()) {
            assertThat(sortie.status(job).get("outputRecords").asInt()).isEqualTo(rows.size());
        }
        return new Source("job:" + job.id(), rows);
    }

    private long recordsSorted(StoreJob job) {
        return sortie.status(job)
                .get("replicas")
                .valueStream()
                .mapToLong(share -> share.get("records").asLong())
                .sum();
    }

    @Test
    void tiesKeepTheOrderOfTheInputs() throws IOException {
        Source first = uploaded(SORT, 900, 800);
        Source second = uploaded(SORT, 700);
        Set<Path> runs = sortie.runs();
        add(SORT, 0, first);
        add(SORT, 0, second, first);
        assertThat(sortie.runs()).isEqualTo(runs);

        Source left = add(SORT, 3000, file(3000), first);
        Source right = add(SORT, 110, file(50), second, file(0), first, file(60));
        add(SORT, 10, file(10), right);
        add(SORT, 1700, first, first);
        add(SORT, right.rows().size(), add(SORT, 5, first, file(5)), right);
        add(SORT, 0, second, left);
    }

    @ParameterizedTest
    @ValueSource(strings = {"1", "last", "3"})
    void uniqueHoldsAcrossTheJobs(String keep) throws IOException {
        Operation unique = SORT.withUnique(keep, Column.NUMBER, Column.TEXT);
        Source chain = add(unique, 300, file(100), uploaded(unique, 200, 300), file(200));
        add(unique, 150, uploaded(unique, 100), chain, file(150));
    }

    @Test
    void aJobWithOutputReadsTheRunsAndLeavesThem() throws IOException {
        Source source = uploaded(SORT, 2000, 1500);
        Set<Path> runs = sortie.runs();
        for (List<Source> sources : List.of(List.of(source), List.of(file(100), source))) {
            StoreJob job = sortie.run(
                    SORT.query() + "&output=OUT/sorted",
                    sources.stream().map(Source::name).toList());
            String expected = SORT.text(sources.stream().map(Source::rows).toList());
            assertThat(Files.readString(job.out().resolve("sorted")).equals(expected))
                    .isTrue();
            assertThat(recordsSorted(job)).isEqualTo(100L * (sources.size() - 1));
        }
        await().untilAsserted(() -> assertThat(sortie.runs()).isEqualTo(runs));
    }

    @Test
    void aChainOfIncrementsStaysAtFewRuns() throws IOException {
        Source chain = uploaded(SORT, 1500);
        for (int day = 0; day < 40 / sortie.replicas().size(); day++) {
            Source before = chain;
            chain = day % 5 == 4 ? add(SORT, 20, file(20), before) : add(SORT, 20, before, file(20));
            sortie.client()
                    .delete("/v1/jobs/" + before.name().substring("job:".length()))
                    .expect(204);
        }
        await().untilAsserted(() -> assertThat(sortie.runs())
                .hasSizeLessThanOrEqualTo(4 * sortie.replicas().size()));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        by=n                     | [{"n":2},{"n":1}]      | by=n              | [{"n":3},{"n":0}]  | {"n":0}/{"n":1}/{"n":2}/{"n":3}/
        by=n&root=d              | {"d":[{"n":2},{"n":1}]} | by=n&root=d      | {"d":[{"n":0}]}    | {"n":0}/{"n":1}/{"n":2}/
        by=n&root=d              | {"d":[{"n":2},{"n":1}]} | by=n:desc&root=d | {"d":[{"n":0}]}    | {"n":2}/{"n":1}/{"n":0}/
        by=n                     | n/2/3/1/               | by=n&footer=1     | n/0/-9/            | n/0/1/2/3/-9/
        by=n&footer=2            | n/2/3/1/0/             | by=n&footer=1     | n/4/-9/            | n/2/3/4/1/0/-9/
        by=n&footer=1            | n/2/3/1/               | by=n              | n/0/               | n/0/2/3/1/
        format=csv&by=1:text&header=false | b,1/c,2/      | by=1:text         | a,3/               | a,3/b,1/c,2/
        """)
    void isReadAsItIsStoredWhateverTheOptionsForTheFiles(
            String first, String input, String second, String added, String expected) throws IOException {
        StoreJob source = sortie.upload(first, List.of(input.replace('/', '\n')));
        StoreJob job = sortie.run(second, List.of("job:" + source.id(), sortie.file(added.replace('/', '\n'))));
        assertThat(sortie.result(job).expect(200).text()).isEqualTo(expected.replace('/', '\n'));
    }

    /** In the texts, a slash stands for a line end. The oracle is the same job over the downloaded result. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            true  | by=n                       | [{"n":2},{"n":1}]      | by=n                       | {"n":1,"m":0}/
            true  | format=csv&by=n            | n/2/1/3/               | by=n&limit=2               | n/0/
            true  | format=csv&by=n&invalid=last | n/2/1x2/1/3/         | by=n&invalid=last          | n/0/4x2/
            true  | format=csv&by=n&invalid=drop | n/2/1x2/1/3/         | by=n                       | n/0/
            true  | format=csv&by=n            | n/2/1/3/               | by=n&merge=true            | n/0/2.0/
            false | format=csv&by=n&limit=2    | n/2/1/3/               | by=n                       | n/0/
            false | format=csv&by=n&limit=2    | n/2/1/3/               | by=n&limit=2               | n/9/
            false | format=csv&by=n            | n/2/1/3/               | by=n:desc                  | n/0/
            false | format=csv&by=n            | n/2/10/3/              | by=n:text                  | n/0/
            false | format=csv&by=n            | n/2/2/3/               | by=n&unique=true           | n/0/
            false | format=csv&by=n&unique=n   | n/2/2/3/               | by=n                       | n/2/
            false | format=csv&by=n&unique=n   | n,m/2,a/2,b/           | by=n&unique=n&keep=last    | n,m/1,c/
            false | format=csv&by=n&unique=n   | n/2/2.0/3/             | by=n:number&unique=n       | n/0/
            false | format=csv&by=n&unique=m   | n,m/2,a/1,b/3,a/       | by=n&unique=m              | n,m/0,b/
            false | format=csv&by=n&comment=%23 | n/2/#c/1/             | by=n&comment=%23           | n/#d/0/
            false | format=text                | b/#c/a/                | comment=%23                | c/
            false | format=csv&by=n&invalid=last | n/2/1x2/1/3/         | by=n&invalid=drop          | n/0/
            false | format=csv&by=n            | n/2/pending/1/3/       | by=n:number&invalid=drop   | n/0/
            false | format=csv&by=n:number&invalid=last | n/2/b/a/1/3/  | by=n&invalid=last          | n/0/c/
            false | shuffle=1                  | a/b/c/d/e/             | shuffle=1                  | f/
            """)
    void givesWhatTheDownloadedResultWould(boolean shares, String first, String input, String second, String added)
            throws IOException {
        StoreJob source = sortie.upload(first, List.of(input.replace('/', '\n')));
        Response download = sortie.result(source).expect(200);
        String format =
                "format=" + sortie.status(source).get("format").asString().replaceAll("^json", "ndjson");
        String more = sortie.file(added.replace('/', '\n'));

        StoreJob job = sortie.run(format + "&" + second, List.of("job:" + source.id(), more));
        StoreJob again = sortie.run(job.query().split("&input=", 2)[0], List.of(sortie.file(download.body()), more));

        assertThat(sortie.result(job).expect(200).text())
                .isEqualTo(sortie.result(again).text());
        for (String count : List.of("inputRecords", "invalidRecords")) {
            assertThat(sortie.status(job).get(count))
                    .as(count)
                    .isEqualTo(sortie.status(again).get(count));
        }
        assertThat(recordsSorted(job) < recordsSorted(again))
                .as("it shares the runs")
                .isEqualTo(shares);
    }
}
