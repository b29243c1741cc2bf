package dev.sortie.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.testing.Fleet;
import dev.sortie.testing.Ports;
import dev.sortie.testing.Service;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Replicas find each other through one name that resolves to all of them. */
@Timeout(180)
@Tag("slow")
class DiscoveryIT {
    @Test
    void formsAClusterByDns(@TempDir Path directory) throws Exception {
        Path hosts = Files.writeString(
                directory.resolve("hosts"),
                "127.0.0.1 localhost\n127.0.0.2 replicas.test one.test\n127.0.0.3 replicas.test two.test\n");
        int port = Ports.reserve();
        try (ExecutorService starter = Executors.newSingleThreadExecutor()) {
            Future<Service> starting = starter.submit(() -> start(hosts, "one.test:" + port));
            try (Service two = start(hosts, "two.test:" + port);
                    Service one = starting.get()) {
                one.client().put("/v1/jobs/found", "b\na\n").expect(201);
                assertThat(two.client().get("/v1/jobs/found/result").expect(200).text())
                        .isEqualTo("a\nb\n");
            }
        }
    }

    private static Service start(Path hosts, String address) throws IOException {
        return Service.start(
                List.of("-Xmx192m", "-XX:TieredStopAtLevel=1", "-Djdk.net.hosts.file=" + hosts),
                "--sortie.memory=32MB",
                "--sortie.cluster.address=" + address,
                "--sortie.cluster.dns=replicas.test",
                "--sortie.cluster.size=2",
                "--sortie.cluster.secret=" + Fleet.SECRET);
    }
}
