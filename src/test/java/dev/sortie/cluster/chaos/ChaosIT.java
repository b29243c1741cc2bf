package dev.sortie.cluster.chaos;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sortie.testing.Programs;
import dev.sortie.testing.Service;
import java.io.IOException;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Three replicas are paused, killed and partitioned under a {@link Workload}. Nothing acknowledged is lost, nothing
 * deleted returns, and no job goes backwards. {@code chaos.seconds} and {@code seed} make a longer or another run.
 */
@Tag("slow")
class ChaosIT {
    private static final long SECONDS = Long.getLong("chaos.seconds", 60);
    private static final long SEED = Long.getLong("seed", 1);

    @Test
    void acknowledgedWorkSurvivesFaults() throws IOException, InterruptedException {
        assumeTrue(
                Programs.succeeds(inSandbox("ip", "link", "add", "name", "probe", "type", "veth")),
                "This needs iproute2, and a system that lets unshare make network namespaces");
        Process run = new ProcessBuilder(inSandbox(
                        Programs.JAVA,
                        "-XX:TieredStopAtLevel=1",
                        "-Djar=" + Service.JAR,
                        "-cp",
                        System.getProperty("java.class.path"),
                        ChaosRun.class.getName(),
                        String.valueOf(SECONDS),
                        String.valueOf(SEED)))
                .redirectErrorStream(true)
                .start();
        Thread output =
                Thread.ofPlatform().start(() -> run.inputReader().lines().forEach(System.out::println));
        try {
            assertThat(run.waitFor(Duration.ofSeconds(SECONDS).plusMinutes(10)))
                    .as("the run ends")
                    .isTrue();
            output.join();
            assertThat(run.exitValue())
                    .as("the status of the run with seed %d, whose output has the cause", SEED)
                    .isZero();
        } finally {
            run.destroyForcibly();
        }
    }

    private static String[] inSandbox(String... command) {
        return Stream.concat(Network.SANDBOX.stream(), Stream.of(command)).toArray(String[]::new);
    }
}
