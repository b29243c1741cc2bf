package dev.sortie.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sortie.testing.Fleet;
import dev.sortie.testing.Service;
import dev.sortie.testing.SharedFleetTests;
import java.io.IOException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Two processes with one identity would vote twice, and count as two copies of one disk. */
@Tag("slow")
class ClonedDiskIT extends SharedFleetTests {
    @Test
    void aCloneOfALiveReplicaExits() throws IOException {
        Service original = fleet.get(1);
        replica(1).put("/v1/jobs/kept", "b\na\n").expect(201);
        try (Service clone = fleet.newcomer().withDataOf(original.data())) {
            Process process = clone.launch();
            await().atMost(Fleet.RECOVERY)
                    .failFast(() -> assertThat(Fleet.present(fleet.get(0))).isSubsetOf(fleet.names()))
                    .until(() -> !process.isAlive());
            assertThat(process.exitValue()).isEqualTo(1);
            assertThat(clone.log()).contains("same identity");
        }
        assertThat(original.isRunning()).isTrue();
        Fleet.awaitMembers(original, fleet.names());
        replica(1).get("/v1/jobs/kept/result").expectResult("a\nb\n");
    }
}
