package dev.sortie.io.s3;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.testing.FaultyProxy.Fault;
import dev.sortie.testing.FaultyProxy.Request;
import dev.sortie.testing.FaultyProxy.Rule;
import dev.sortie.testing.Fleet;
import dev.sortie.testing.Lines;
import dev.sortie.testing.Service;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import tools.jackson.databind.JsonNode;

/** Three replicas sort from S3 to S3. Each has a proxy of its own, so a test can tell who makes a request. */
@Tag("slow")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class S3ClusterIT {
    /** As one file, it has four parts of up to 5 MiB. */
    private static final String INPUT = Lines.random(180_000);

    private static final String SORTED = Lines.sorted(INPUT);
    private static final String JOB = "format=text&input=lake/in.txt&output=lake/";

    private static List<S3Jobs> lakes;
    private static Fleet fleet;

    @BeforeAll
    static void start() throws IOException {
        lakes = List.of(S3Jobs.under("cluster/"), S3Jobs.under("cluster/"), S3Jobs.under("cluster/"));
        lakes.getFirst().s3().put("cluster/in.txt", INPUT);
        fleet = Fleet.start(
                3, (replica, index) -> lakes.get(index).configure(replica).with("sortie.task-size", "3MB"));
    }

    @AfterAll
    static void stop() throws IOException {
        try (Fleet stopped = fleet) {
            for (int index = 0; index < lakes.size(); index++) {
                lakes.get(index).proxy().close();
                S3Jobs.assertNoCredential(stopped.get(index).log());
            }
        }
    }

    private static List<Rule> onEachProxy(String pattern) {
        return lakes.stream()
                .map(lake -> lake.proxy().on(pattern, Integer.MAX_VALUE, Request::forward))
                .toList();
    }

    @Test
    @Order(1)
    void severalReplicasWriteTheFilesOfADirectory() {
        List<Rule> uploads = onEachProxy("^PUT \\S*/split/part-");

        S3Jobs.submit(fleet.get(0), "split", JOB + "split/&split-size=2MB");

        JsonNode job = S3Jobs.await(fleet.get(1), "split", "succeeded");
        assertThat(job.at("/output/files").asInt()).isEqualTo(9);
        lakes.getFirst().assertOutput("split/", SORTED);
        assertThat(uploads).filteredOn(rule -> rule.hits() > 0).hasSizeGreaterThan(1);
    }

    @Test
    @Order(2)
    void severalReplicasWriteThePartsOfOneFile() {
        List<Rule> uploads = onEachProxy("^PUT \\S*/one.txt");

        S3Jobs.submit(fleet.get(0), "one", JOB + "one.txt");

        S3Jobs.await(fleet.get(1), "one", "succeeded");
        lakes.getFirst().assertOutput("one.txt", SORTED);
        assertThat(uploads).filteredOn(rule -> rule.hits() > 0).hasSizeGreaterThan(1);
        assertThat(uploads.stream().mapToInt(Rule::hits).sum()).isEqualTo(4);
    }

    @Test
    @Order(3)
    void theUploadsOfAKilledReplicaAreWrittenAgainAndRemoved() {
        Service victim = fleet.get(2);
        Rule kill = lakes.get(2).proxy().on(S3Jobs.UPLOAD_PART, 1, Fault.after(victim::kill));

        S3Jobs.submit(fleet.get(0), "killed", JOB + "killed/&split-size=2MB");

        S3Jobs.await(fleet.get(0), "killed", "succeeded");
        assertThat(kill.hits()).isOne();
        lakes.getFirst().assertOutput("killed/", SORTED);
    }
}
