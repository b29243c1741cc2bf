package dev.sortie.cluster;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.testing.Client;
import dev.sortie.testing.Fleet;
import dev.sortie.testing.Lines;
import dev.sortie.testing.Service;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * The data directories of every stored format open whole. They are never made again. Their jobs, from the files in
 * {@code stored/inputs}, expire in 2126:
 *
 * <ul>
 *   <li>{@code spread} has three parts, which in the cluster went to a replica each.
 *   <li>{@code latest} is CSV, with {@code by=user&unique=true&keep=last}.
 *   <li>{@code unfinished} has parts 1 and 3 of three.
 *   <li>While replica 3 was down, {@code missed} was made, {@code deleted} was deleted, and {@code reused} was deleted and
 *       made again from another input. The others stopped before it came back.
 * </ul>
 */
@Timeout(300)
@Tag("slow")
class UpgradeIT {
    private static final Path STORED = Path.of("src/test/resources/stored");

    @Test
    void aLoneReplicaKeepsItsJobs() throws IOException {
        try (Service service = Service.prepare().withDataOf(STORED.resolve("format-1-lone"))) {
            service.restart();
            finishAndCheck(List.of(service));
            service.restart();
            check(service);
            assertThat(service.files()).as("what is left but runs").isEqualTo(service.runs());
            service.deleteJobs();
            service.awaitEmpty();
        }
    }

    @Test
    void aClusterKeepsItsJobs() throws IOException {
        try (Fleet fleet = Fleet.start(
                3, (replica, index) -> replica.withDataOf(STORED.resolve("format-1-cluster/" + (index + 1))))) {
            finishAndCheck(fleet.all());
            fleet.all().forEach(Service::kill);
            fleet.revive();
            fleet.awaitTwoCopiesOfEach();
            for (Service replica : fleet.all()) {
                check(replica);
                assertThat(replica.files()).as("what is left but runs").isEqualTo(replica.runs());
            }
            fleet.clear();
        }
    }

    /** The same jobs, after the upgrade of the lone replica, in a catalog that has a snapshot and entries. */
    @Test
    void formatTwoOpens() throws IOException {
        try (Service service = Service.prepare().withDataOf(STORED.resolve("format-2"))) {
            service.restart();
            finishAndCheck(List.of(service));
        }
    }

    private static void finishAndCheck(List<Service> replicas) throws IOException {
        Client client = replicas.getLast().client();
        assertThat(client.get("/v1/jobs/unfinished").expect(200).json().at("/parts/accepted"))
                .hasToString("[1,3]");
        client.put("/v1/jobs/unfinished/parts/2", input("part-2.txt")).expect(200);
        for (Service replica : replicas) {
            check(replica);
        }
    }

    private static void check(Service replica) throws IOException {
        String parts = Lines.sorted(input("part-1.txt") + input("part-2.txt") + input("part-3.txt"));
        Map<String, String> results = Map.of(
                "spread", parts,
                "unfinished", parts,
                "latest", lastOfEachUser(input("revisions.csv")),
                "missed", Lines.sorted(input("first.txt")),
                "reused", Lines.sorted(input("second.txt")));
        Client client = replica.client();
        results.forEach((id, result) -> client.get("/v1/jobs/" + id + "/result").expectResult(result));
        client.get("/v1/jobs/deleted").expect(404);
        assertThat(client.get("/v1/jobs").expect(200).json().findValuesAsString("id"))
                .containsExactlyInAnyOrderElementsOf(results.keySet());
    }

    private static String lastOfEachUser(String csv) {
        Map<String, String> rows = new TreeMap<>();
        csv.lines().skip(1).forEach(row -> rows.put(row.split(",")[0], row));
        return rows.values().stream().collect(joining("\n", "user,revision\n", "\n"));
    }

    private static String input(String name) throws IOException {
        return Files.readString(STORED.resolve("inputs").resolve(name));
    }
}
