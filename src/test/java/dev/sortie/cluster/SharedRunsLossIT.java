package dev.sortie.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sortie.testing.Column;
import dev.sortie.testing.Deployment;
import dev.sortie.testing.Fleet;
import dev.sortie.testing.Lookups;
import dev.sortie.testing.Operation;
import dev.sortie.testing.Operation.Key;
import dev.sortie.testing.Rows;
import dev.sortie.testing.Rows.Row;
import dev.sortie.testing.SharedFleetTests;
import dev.sortie.testing.StoreJob;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Shared runs have the copies that each of their jobs asks for, also after a replica is lost. */
@Tag("slow")
class SharedRunsLossIT extends SharedFleetTests {
    @Test
    void aSourceWithFewerCopiesIsSortedAgain() throws IOException {
        Deployment sortie = Deployment.of(3);
        StoreJob source = sortie.upload("copies=1", List.of("b\na\n"));
        StoreJob job = sortie.run("copies=2", List.of("job:" + source.id()));
        sortie.result(job).expectResult("a\nb\n");
        assertThat(fleet.copies().values()).containsExactlyInAnyOrder(1L, 2L);
    }

    @Test
    void lookupsGoOnAndTheRunsAreRepairedForAllJobs() throws IOException {
        Deployment sortie = Deployment.of(3);
        Random random = new Random(1);
        Operation sort = Operation.sort(new Rows(false, 40, 100, false), new Key(Column.SIZE, true, false));
        List<List<Row>> files = sort.files(random, 900, 800, 700, 50);
        List<String> texts = files.stream().map(sort.rows()::text).toList();
        StoreJob source = sortie.upload(sort.query(), texts.subList(0, 3));
        String input = "job:" + source.id();
        StoreJob single = sortie.run(sort.query() + "&copies=1", List.of(input));
        StoreJob shifted = sortie.run(sort.query(), List.of(sortie.file(texts.getLast()), input));
        List<Row> old = sort.result(files.subList(0, 3));
        List<Row> all = sort.result(List.of(files.getLast(), old));

        fleet.get(0).kill();
        await().atMost(Fleet.RECOVERY)
                .untilAsserted(() -> replica(1).get(shifted.path()).expect(200));
        for (int lookups = 0; lookups < 20; lookups++) {
            Lookups.checkRandom(replica(1 + lookups % 2), shifted, sort, all, random);
        }
        fleet.awaitTwoCopiesOfEach();
        replica(1).delete(source.path()).expect(204);

        // The first replica drops the copies that have moved, so that each job needs its repaired ones.
        fleet.revive();
        fleet.awaitTwoCopiesOfEach();
        fleet.get(1).kill();
        await().atMost(Fleet.RECOVERY).ignoreExceptions().untilAsserted(() -> {
            replica(0).get(single.path() + "/result").expectResult(sort.rows().text(old));
            replica(2).get(shifted.path() + "/result").expectResult(sort.rows().text(all));
        });
    }
}
