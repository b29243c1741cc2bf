package dev.sortie.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.testing.Fleet;
import dev.sortie.testing.Lines;
import dev.sortie.testing.Response;
import java.io.IOException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A cluster has the room of all its replicas. Here the first has none, and the others have 20 MiB each. */
@Tag("slow")
@Timeout(180)
class FullReplicaIT {
    @AutoClose
    private static Fleet fleet;

    @BeforeAll
    static void start() throws IOException {
        fleet = Fleet.start(3, (replica, index) -> replica.with("sortie.disk-quota", index == 0 ? "64KB" : "20MB"));
    }

    @AfterEach
    void leavesNothingBehind() {
        fleet.clear();
    }

    /** An input under 1 MiB is usually sorted where it arrives. */
    @ParameterizedTest
    @CsvSource({"1, 50000", "0, 50000", "1, 2000", "2, 2000", "0, 2000"})
    void aFullReplicaIsPassedOver(int receiver, int records) throws IOException {
        String input = Lines.random(records);
        fleet.get(receiver).client().put("/v1/jobs/a", input).expect(201);
        fleet.get(0).client().get("/v1/jobs/a/result").expectResult(Lines.sorted(input));
        fleet.awaitTwoCopiesOfEach();
        assertThat(fleet.get(0).runs()).isEmpty();
        assertThat(fleet.status(0).required("full").asBoolean()).isTrue();
        assertThat(fleet.status(1).required("full").asBoolean()).isFalse();
    }

    @Test
    void aJobMayBeLargerThanAnyOneQuota() {
        String input = Lines.random(240_000);
        fleet.get(1).client().put("/v1/jobs/large?copies=1", input).expect(201);
        fleet.get(2).client().get("/v1/jobs/large/result").expectResult(Lines.sorted(input));
    }

    @Test
    void aRefusalNamesTheFullReplica() {
        Response answer = fleet.get(1).client().put("/v1/jobs/everywhere?copies=3", Lines.random(50_000));
        assertThat(answer.expect(507).detail()).contains(fleet.name(0)).doesNotContain(fleet.name(1), fleet.name(2));
    }
}
