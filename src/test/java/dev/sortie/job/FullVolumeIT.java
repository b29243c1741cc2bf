package dev.sortie.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sortie.testing.Events;
import dev.sortie.testing.ExpectedOutput;
import dev.sortie.testing.Service;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** A store on a small tmpfs, with a read-only one inside it, in a mount namespace of the service's own. */
@Timeout(120)
@Tag("slow")
class FullVolumeIT {
    @Test
    void aFullOrReadOnlyVolumeFailsTheJobAndKeepsNothing(@TempDir Path root) throws Exception {
        assumeTrue(FullDiskIT.canMount(root), "This system does not let unshare -Urm mount a tmpfs");
        Events.random(40_000, 1, false).writeTo(root.resolve("in"), 1);
        Path small = root.resolve("small");
        String mounts =
                "mount -t tmpfs -o size=2m tmpfs \"$0\" && mkdir \"$0/ro\" && mount -t tmpfs -o ro tmpfs \"$0/ro\"";
        try (Service service = Service.prepare("--sortie.memory=16MB", "--sortie.task-size=1MB")
                .with("sortie.stores.raw.url", root.resolve("in").toUri())
                .with("sortie.stores.small.url", small.toUri())
                .under(List.of("unshare", "-Urm", "sh", "-c", mounts + " && exec \"$@\"", small.toString()))) {
            service.restart();
            Path mounted = Path.of("/proc/" + service.pid() + "/root" + small);
            Map<String, String> codes =
                    Map.of("sorted", "store-full", "sorted/", "store-full", "ro/sorted/", "store-refused");
            for (String output : codes.keySet()) {
                service.client()
                        .put("/v1/jobs/a?by=n&input=raw/&output=small/" + output, "")
                        .expect(202);
                JsonNode problem =
                        service.client().get("/v1/jobs/a?wait=60s").json().required("problem");
                assertThat(problem.get("code").asString()).isEqualTo(codes.get(output));
                assertThat(problem.get("file").asString()).startsWith("small/" + output);
                assertThat(problem.get("detail").asString())
                        .containsAnyOf("full", "Read-only")
                        .doesNotContain(root.toString());
                assertThat(ExpectedOutput.everythingIn(mounted)).containsExactly("ro");
                service.awaitEmpty();
            }
        }
    }
}
