package dev.sortie.cluster;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sortie.testing.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** What crosses some ports on loopback, as tcpdump sees it. */
final class Capture implements AutoCloseable {
    private final Path packets;
    private final Path log;
    private final Process tcpdump;

    static boolean isPossible() {
        return Programs.succeeds("tcpdump", "-i", "lo", "--list-data-link-types");
    }

    Capture(List<Integer> ports, Path directory) throws IOException {
        packets = directory.resolve("packets");
        log = directory.resolve("log");
        String filter = ports.stream().map(port -> "tcp port " + port).collect(joining(" or "));
        tcpdump = new ProcessBuilder(
                        "tcpdump", "-i", "lo", "-p", "--immediate-mode", "-U", "-B", "262144", "-w", "-", filter)
                .redirectOutput(packets.toFile())
                .redirectError(log.toFile())
                .start();
        await().untilAsserted(() -> assertThat(log).content().contains("listening on"));
    }

    /** Stops, and gives the packets with one character for each byte. */
    String finish() throws IOException {
        close();
        return Files.readString(packets, ISO_8859_1);
    }

    @Override
    public void close() {
        tcpdump.destroy();
        tcpdump.onExit().join();
    }
}
