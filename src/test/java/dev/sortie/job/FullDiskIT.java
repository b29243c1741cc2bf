package dev.sortie.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sortie.testing.Client;
import dev.sortie.testing.Lines;
import dev.sortie.testing.Service;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A service whose disk, a small tmpfs in a mount namespace of its own, is full long before its quota. */
@Timeout(120)
@Tag("slow")
class FullDiskIT {
    /** The catalog's file is preallocated. */
    private static final int CATALOG_SIZE = 256 << 10;

    private static final int DISK_SIZE = (4 << 20) + CATALOG_SIZE;
    private static final List<String> LAUNCHER = List.of(
            "unshare",
            "-Urm",
            "sh",
            "-c",
            "mkdir -p small && mount -t tmpfs -o size=" + DISK_SIZE + " tmpfs small && exec \"$@\"",
            "sh");

    @AutoClose
    private static Service service;

    private final Client client = service.client();

    /** The data directory as the service sees it. */
    private final Path data = Path.of("/proc/" + service.pid() + "/cwd/small");

    @BeforeAll
    static void start(@TempDir Path directory) throws Exception {
        assumeTrue(
                canMount(directory), "This system does not let unshare -Urm mount a tmpfs, so no disk can be filled");
        service = Service.prepare(
                        List.of("-XX:TieredStopAtLevel=1"),
                        "--sortie.data-dirs=small",
                        "--sortie.memory=16MB",
                        "--sortie.fan-in=2",
                        "--sortie.disk-quota=1GB")
                .under(LAUNCHER);
        service.restart();
    }

    static boolean canMount(Path directory) throws InterruptedException {
        try {
            List<String> probe =
                    Stream.concat(LAUNCHER.stream(), Stream.of("true")).toList();
            return new ProcessBuilder(probe)
                            .directory(directory.toFile())
                            .start()
                            .waitFor()
                    == 0;
        } catch (IOException noUnshare) {
            return false;
        }
    }

    @AfterEach
    void nothingIsLeft() {
        service.deleteJobs();
        await().untilAsserted(() -> {
            assertThat(service.gauge("memoryUsed") + service.gauge("diskUsed")).isZero();
            assertThat(Service.filesIn(data)).isEmpty();
            assertThat(data.toFile().getUsableSpace()
                            + data.resolve("catalog").toFile().length())
                    .as("space, which open files would hold")
                    .isGreaterThan(DISK_SIZE - 70_000);
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"/v1/sort", "/v1/jobs"})
    void anInputThatDoesNotFitIsRefusedAndTheNextOneWorks(String target) {
        assertThat(client.post(target, Lines.random(200_000)).expect(507).detail())
                .contains("The disk is full");
        String input = Lines.random(30_000);
        client.put("/v1/jobs/next", input).expect(201);
        assertThat(client.get("/v1/jobs/next/result").text().equals(Lines.sorted(input)))
                .isTrue();
    }

    @Test
    void aJobWithNoRoomForItsMergesSucceedsWithoutThem() {
        String part = Lines.random(10_000);
        client.put("/v1/jobs/tight?parts=3", "").expect(201);
        IntStream.rangeClosed(1, 3)
                .forEach(number ->
                        client.put("/v1/jobs/tight/parts/" + number, part).expect(200));

        assertThat(client.get("/v1/jobs/tight/result").text().equals(Lines.sorted(part.repeat(3))))
                .isTrue();
        assertThat(client.get("/v1/jobs/tight").json().at("/stats/mergePasses").asInt())
                .isZero();
    }

    @Test
    void withNoByteFreeJobsCanBeReadAndDeletedAndPartsSentAgainLater() throws IOException {
        client.put("/v1/jobs/kept", "b\na\n").expect(201);
        client.put("/v1/jobs/open?parts=1", "").expect(201);
        Path ballast = data.resolve("ballast");
        assertThatThrownBy(() -> Files.write(ballast, new byte[DISK_SIZE])).isInstanceOf(IOException.class);

        client.put("/v1/jobs/open/parts/1", "d\nc\n").expect(507);
        client.put("/v1/jobs/more?parts=1", "").expect(507);
        client.get("/v1/jobs/more").expect(404);
        assertThat(client.get("/v1/jobs/kept/result").text()).isEqualTo("a\nb\n");
        client.delete("/v1/jobs/kept").expect(204);

        Files.delete(ballast);
        client.put("/v1/jobs/open/parts/1", "d\nc\n").expect(200);
        assertThat(client.get("/v1/jobs/open/result").text()).isEqualTo("c\nd\n");
    }
}
