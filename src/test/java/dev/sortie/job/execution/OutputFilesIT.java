package dev.sortie.job.execution;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.testing.Events;
import dev.sortie.testing.ExpectedOutput;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The files of an output are the right ones, and the same however many tasks and replicas write them. */
@Tag("slow")
@Timeout(300)
class OutputFilesIT {
    private static final Events EVENTS = Events.random(600, 1, true);

    @TempDir
    Path root;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "by=n,tag&split-size=3KB",
                "by=n&split-size=1KB&split-records=9&limit=333",
                "by=id:desc&split-records=2",
                "by=ts&split-records=100&compress=gzip",
                "by=ts&split-records=100&compress=zstd",
                "by=tag,n:number&unique=true&split-by=tag&split-records=4",
                "by=n&limit=0&split-by=n",
                "by=tag&split-by=tag&split-records=20",
                "by=tag:desc:nulls-first,ts&split-by=tag&split-size=2KB",
                "by=tag:ignore-case&split-by=tag&split-records=20",
                "by=n&split-by=n&split-records=20",
                "by=n:desc,id:desc&split-by=n&split-records=20&limit=450",
                "by=ts&split-by=ts:hour&split-records=30",
                "by=ts:desc&split-by=ts:hour",
                "by=ts:nulls-first&split-by=ts:day&split-records=30",
                "by=ts:desc,n&split-by=ts:day&split-records=30",
                "by=ts:desc&split-by=ts:month",
                "by=ts&split-by=ts:year&split-size=8KB"
            })
    void aDirectory(String query) throws IOException {
        check(query, "sorted/");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "by=n",
                "by=n:number,tag&unique=true",
                "by=ts&compress=gzip",
                "by=ts&compress=zstd",
                "by=n&limit=0"
            })
    void oneFile(String query) throws IOException {
        check(query, "sorted");
    }

    private void check(String query, String output) throws IOException {
        ExpectedOutput expected = new ExpectedOutput(EVENTS, query);
        Set<Map<String, String>> outcomes = new HashSet<>();
        for (int replicas : List.of(1, 2, 3, 5)) {
            // One task that sorts and writes, and then ever more of them.
            long taskSize = replicas == 1 ? 1 << 20 : 12_000 / replicas;
            try (SimulatedCluster cluster = new SimulatedCluster(root.resolve("" + replicas), replicas, taskSize)) {
                EVENTS.writeTo(cluster.lake.resolve("in"), 2);
                cluster.submit(query + "&input=lake/in/&output=lake/out/" + output);
                assertThat(cluster.finish(new Random(replicas)).problem()).isNull();
                outcomes.add(expected.verify(cluster.lake.resolve("out/sorted")));
                assertThat(cluster.lake.resolve("out").toFile().list()).containsExactly("sorted");
            }
        }
        // The gzip compressor begins a new block with each write, so its bytes depend on how the records arrive.
        if (!query.contains("gzip")) {
            assertThat(outcomes).hasSize(1);
        }
    }
}
