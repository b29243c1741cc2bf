package dev.sortie.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** A replica that is cut off refuses writes, and when the cut heals no job is lost and none comes back. */
@EnabledIfSystemProperty(named = "thorough", matches = "true")
class PartitionIT {
    @Test
    @Timeout(300)
    void heals(@TempDir Path directory) throws IOException, InterruptedException {
        assumeTrue(
                new ProcessBuilder("sh", "-c", "unshare --net ip link add probe type bridge")
                                .start()
                                .waitFor()
                        == 0,
                "Making network namespaces needs root and iproute2");
        Process script = new ProcessBuilder(
                        Path.of("src/test/scripts/partition.sh")
                                .toAbsolutePath()
                                .toString(),
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        Path.of("target/sortie.jar").toAbsolutePath().toString(),
                        directory.toString())
                .redirectErrorStream(true)
                .start();
        assertThat(new String(script.getInputStream().readAllBytes(), UTF_8)).endsWith("healed\n");
    }
}
