package dev.sortie.cluster.membership;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.hazelcast.core.Hazelcast;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.internal.serialization.SerializationService;
import com.hazelcast.spi.impl.SerializationServiceSupport;
import dev.sortie.cluster.peer.Challenge;
import dev.sortie.cluster.peer.ClusterSecret;
import dev.sortie.cluster.peer.Peer;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A real member, on loopback, lets only those in who know the secret, and reports its own end. */
@Timeout(60)
class MemberGuardTest {
    private static final ClusterSecret SECRET = new ClusterSecret("a secret of the tests");

    private final CompletableFuture<String> exit = new CompletableFuture<>();
    private final String process = UUID.randomUUID().toString();
    private InetSocketAddress address;
    private HazelcastMember member;

    /** Not serialisable in any declared way, so Hazelcast would take it by reflection. */
    record Plain(String text) {}

    @BeforeEach
    void join() throws IOException {
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            address = (InetSocketAddress) free.getLocalSocketAddress();
        }
        String name = "127.0.0.1:" + address.getPort();
        ClusterSettings settings = new ClusterSettings(
                name, 1, List.of(name), null, "a secret of the tests", true, ClusterSettings.Policy.LONE);
        member = new HazelcastMember(
                settings,
                SECRET,
                new Peer(name, "replica", process, address),
                new HazelcastMember.Runners((_, _, _) -> {}, (_, _, _, _) -> {}),
                (reason, _) -> exit.complete(reason));
    }

    @AfterEach
    void leave() {
        member.leave();
    }

    private Socket connect() throws IOException {
        Socket socket = new Socket(address.getAddress(), address.getPort());
        socket.setSoTimeout(10_000);
        return socket;
    }

    @Test
    void challengesBeforeItSpeaksItsProtocol() throws IOException {
        try (Socket socket = connect()) {
            new Challenge(SECRET, "member port").connect(socket);
            socket.getOutputStream().write("HZC".getBytes(UTF_8));
            assertThat(socket.getInputStream().readNBytes(3)).asString(UTF_8).isEqualTo("HZC");
        }
        for (Challenge wrong : List.of(
                new Challenge(new ClusterSecret("another secret altogether"), "member port"),
                new Challenge(SECRET, "peer port"))) {
            try (Socket socket = connect()) {
                assertThatThrownBy(() -> wrong.connect(socket))
                        .isInstanceOfAny(EOFException.class, SocketException.class);
            }
        }
    }

    @Test
    void aProofForOneAddressIsNoneForAnother() throws IOException {
        try (ServerSocket decoy = new ServerSocket(0, 1, address.getAddress());
                Socket replica = new Socket(decoy.getInetAddress(), decoy.getLocalPort());
                Socket caught = decoy.accept();
                Socket relayed = connect()) {
            caught.getOutputStream().write(relayed.getInputStream().readNBytes(16));
            caught.shutdownOutput();
            assertThatThrownBy(() -> new Challenge(SECRET, "member port").connect(replica))
                    .isInstanceOf(EOFException.class);
            relayed.getOutputStream().write(caught.getInputStream().readNBytes(48));
            assertThatThrownBy(() -> new DataInputStream(relayed.getInputStream()).readByte())
                    .isInstanceOfAny(EOFException.class, SocketException.class);
        }
    }

    @Test
    void idleStrangersKeepNoReplicaOut() throws IOException {
        List<Socket> idle = new ArrayList<>();
        try {
            while (idle.size() < 10 * Challenge.MAX_UNAUTHENTICATED) {
                idle.add(connect());
            }
            // Once the last has been greeted, all are past the queue. Waiting for each in turn would outlast its
            // timeout.
            assertThat(idle.getLast().getInputStream().readNBytes(16)).hasSize(16);
            try (Socket replica = connect()) {
                assertThat(new Challenge(SECRET, "member port").connect(replica))
                        .isNotEmpty();
            }
        } finally {
            for (Socket socket : idle) {
                socket.close();
            }
        }
    }

    @Test
    void makesNoObjectByCompactSerialisation() {
        SerializationService own = ((SerializationServiceSupport) instance()).getSerializationService();
        assertThatThrownBy(() -> own.toObject(own.toData(new Plain("text")))).hasStackTraceContaining("Plain");
    }

    @Test
    void aMemberThatShutsItselfDownEndsTheProcess() {
        assertThat(exit).isNotDone();
        instance().shutdown();
        assertThat(exit).isCompletedWithValue("Hazelcast has shut down");
    }

    private HazelcastInstance instance() {
        return Hazelcast.getHazelcastInstanceByName(process);
    }
}
