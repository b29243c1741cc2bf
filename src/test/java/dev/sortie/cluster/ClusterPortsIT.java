package dev.sortie.cluster;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sortie.testing.Fleet;
import dev.sortie.testing.Lines;
import dev.sortie.testing.Ports;
import dev.sortie.testing.SharedFleetTests;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The member port and the peer port show nothing of a job, and serve nobody who lacks the secret. */
@Tag("slow")
class ClusterPortsIT extends SharedFleetTests {
    private static final String JOB = "payroll-of-january";
    private static final String KEY = "employee_number";
    private static final String COLUMN = "monthly_salary";
    private static final String ROWS = Lines.random(50_000).replace(Lines.SECRET, "," + Lines.SECRET);

    @TempDir
    private Path directory;

    @Test
    void aCaptureShowsNothingOfAJob() throws IOException {
        String packets = captureAJob(fleet);
        assertThat(Stream.of(Lines.SECRET, KEY, COLUMN, JOB, Fleet.SECRET).filter(packets::contains))
                .as("what can be read")
                .isEmpty();
    }

    @Test
    void withoutEncryptionACaptureShowsRecordsButNotTheSecret() throws IOException {
        try (Fleet plain = Fleet.start(2, (replica, _) -> replica.with("sortie.cluster.encrypt", false))) {
            String packets = captureAJob(plain);
            assertThat(Stream.of(Lines.SECRET, Fleet.SECRET).filter(packets::contains))
                    .as("what can be read")
                    .containsExactly(Lines.SECRET);
        }
    }

    /** A replica restarts within the capture, so that it has the handshakes and the catching up too. */
    private String captureAJob(Fleet replicas) throws IOException {
        assumeTrue(Capture.isPossible(), "Capturing packets needs root and tcpdump");
        List<Integer> ports = replicas.names().stream()
                .map(ClusterPortsIT::memberPort)
                .flatMap(port -> Stream.of(port, port + Ports.PEER_OFFSET))
                .toList();
        String header = KEY + "," + COLUMN + "\n";
        try (Capture capture = new Capture(ports, directory)) {
            replicas.get(0)
                    .client()
                    .put("/v1/jobs/" + JOB + "?format=csv&by=" + KEY + ":text", header + ROWS)
                    .expect(201);
            replicas.get(1).kill();
            replicas.revive();
            replicas.get(1).client().get("/v1/jobs/" + JOB + "/result").expectResult(header + Lines.sorted(ROWS));
            String packets = capture.finish();
            assertThat(packets.length()).as("the bytes captured").isGreaterThan(ROWS.length() / 2);
            return packets;
        }
    }

    private static int memberPort(String name) {
        return Integer.parseInt(name.substring(name.indexOf(':') + 1));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, Ports.PEER_OFFSET})
    void aClientWithoutTheSecretGetsAChallengeAndIsDisconnected(int offset) throws IOException {
        int port = memberPort(fleet.name(0)) + offset;
        byte[] challenge = greet(port);
        assertThat(challenge).hasSizeBetween(16, 256).isNotEqualTo(greet(port));
        replica(0).put("/v1/jobs/unharmed", "b\na\n").expect(201);
    }

    /**
     * Sends the start of a Hazelcast packet, whose rest an unguarded port would wait for. Returns all bytes received
     * until the replica disconnects.
     */
    private static byte[] greet(int port) throws IOException {
        byte[] opening = ByteBuffer.allocate(512)
                .put("HZC".getBytes(ISO_8859_1))
                .put((byte) 4) // version
                .putShort((short) 0) // flags
                .putInt(-1) // partition
                .putInt(4096) // length
                .array();
        ByteArrayOutputStream received = new ByteArrayOutputStream();
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            socket.setSoTimeout(20_000);
            socket.getOutputStream().write(opening);
            try {
                socket.getInputStream().transferTo(received);
            } catch (SocketException reset) {
                // Hanging up with bytes unread resets the connection.
                return received.toByteArray();
            } catch (SocketTimeoutException e) {
                throw new AssertionError("Still connected, after the answer " + received.toString(ISO_8859_1), e);
            }
        }
        return received.toByteArray();
    }
}
