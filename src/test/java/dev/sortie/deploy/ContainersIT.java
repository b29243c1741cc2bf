package dev.sortie.deploy;

import static java.net.http.HttpRequest.BodyPublishers.noBody;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sortie.testing.Lines;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.net.http.HttpRequest.BodyPublishers;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.containers.Network;
import org.testcontainers.lifecycle.Startables;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The real image on a real engine. {@code src/test/deploy/run} provides both. */
@Timeout(600)
@Tag("deploy")
class ContainersIT {
    private static final long MEMORY = 512L << 20;

    @BeforeAll
    static void needsDocker() {
        assumeTrue(DockerClientFactory.instance().isDockerAvailable(), "No Docker engine is in reach.");
    }

    @Test
    void aDownloadOutlivesTheLossOfOneOfThreeContainers() throws Exception {
        // Far more than the pipes and sockets hold, so that the paused download still needs the lost container.
        String input = Lines.random(1_500_000);
        String secret = UUID.randomUUID().toString();
        try (Network network = Network.newNetwork();
                Container first = replica(network, "a", secret);
                Container second = replica(network, "b", secret);
                Container third = replica(network, "c", secret)) {
            Startables.deepStart(first, second, third).join();
            for (Container replica : List.of(first, second, third)) {
                await().atMost(Duration.ofMinutes(1)).until(() -> replicasSeenBy(replica) == 3);
            }
            JsonNode job = json(first.call("PUT", "/v1/jobs/kept", BodyPublishers.ofString(input), 201));
            assertThat(job.get("replicas").values())
                    .hasSize(3)
                    .allMatch(share -> share.get("records").asLong() > 0);

            try (InputStream download = first.call("GET", "/v1/jobs/kept/result", noBody(), 200)) {
                String start = new String(download.readNBytes(1_000_000), US_ASCII);
                second.kill();
                String result = start + new String(download.readAllBytes(), US_ASCII);
                assertThat(result.equals(Lines.sorted(input)))
                        .as("the result is whole and right")
                        .isTrue();
            }
            await().atMost(Duration.ofMinutes(1)).until(() -> replicasSeenBy(first) == 2);
        }
    }

    @Test
    void aContainerOf512MegabytesSorts3GigabytesOnDefaultSettings() throws Exception {
        int pieces = 3_000;
        int linesInAPiece = 10_000;
        AtomicLong hashes = new AtomicLong();
        Iterable<byte[]> input = () -> IntStream.range(0, pieces)
                .mapToObj(seed -> Lines.random(linesInAPiece, seed))
                .peek(piece -> hashes.addAndGet(
                        piece.lines().mapToLong(String::hashCode).sum()))
                .map(piece -> piece.getBytes(US_ASCII))
                .iterator();
        try (Container container = new Container(MEMORY)) {
            container.start();
            JsonNode job = json(container.call("PUT", "/v1/jobs/large", BodyPublishers.ofByteArrays(input), 201));
            assertThat(job.get("inputBytes").asLong()).isEqualTo(3_000_000_000L);

            InputStream result = container.call("GET", "/v1/jobs/large/result", noBody(), 200);
            assertSorted(result, pieces * linesInAPiece, hashes.get());
            assertThat(container.state().getOOMKilled()).isFalse();
            assertThat(container.state().getRunning()).isTrue();
        }
    }

    private static Container replica(Network network, String name, String secret) {
        return new Container(MEMORY)
                .withNetwork(network)
                .withNetworkAliases(name)
                .withEnv("SORTIE_CLUSTER_ADDRESS", name + ":5701")
                .withEnv("SORTIE_CLUSTER_MEMBERS", "a:5701,b:5701,c:5701")
                .withEnv("SORTIE_CLUSTER_SECRET", secret);
    }

    private static int replicasSeenBy(Container replica) throws IOException, InterruptedException {
        return json(replica.call("GET", "/v1/cluster", noBody(), 200))
                .get("replicas")
                .size();
    }

    private static JsonNode json(InputStream body) {
        return JsonMapper.shared().readTree(body);
    }

    /** The sum of the lines' hashes does not depend on their order, so it shows that they are those of the input. */
    private static void assertSorted(InputStream result, long lines, long sumOfHashes) throws IOException {
        long count = 0;
        long sum = 0;
        String previous = "";
        try (BufferedReader reader = new BufferedReader(new InputStreamReader(result, US_ASCII))) {
            for (String line = reader.readLine(); line != null; line = reader.readLine()) {
                if (line.compareTo(previous) < 0) {
                    throw new AssertionError("Line " + (count + 1) + " is out of order.");
                }
                count++;
                sum += line.hashCode();
                previous = line;
            }
        }
        assertThat(count).isEqualTo(lines);
        assertThat(sum).isEqualTo(sumOfHashes);
    }
}
