package dev.sortie.cluster.peer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.ErrorKind;
import dev.sortie.runtime.error.ProblemException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;

/** Only a peer that is gone counts as lost. Any other failure of a call is logged with its peer, endpoint and cause. */
class PeerFaultsTest {
    private static final PeerSecurity SECURITY = new PeerSecurity(new ClusterSecret("the secret of this test"), true);
    private static final Endpoint<String, String> ECHO = new Endpoint<>("/v1/echo", String.class, String.class);
    private static final String DATA = "confidential";

    private final Logger logger = (Logger) LoggerFactory.getLogger(PeerFaults.class);
    private final ListAppender<ILoggingEvent> log = new ListAppender<>();
    private final PeerServer server = new PeerServer("server");
    private PeerClient client = new PeerClient("client", () -> SECURITY);
    private Peer peer;

    @BeforeEach
    void start() throws IOException {
        log.start();
        logger.addAppender(log);
        peer = new Peer("replica-2", "disk", "server", freeAddress());
        server.answer(ECHO, (_, text) -> text);
        server.start(peer.address(), SECURITY, (_, _) -> {});
    }

    @AfterEach
    void stop() throws IOException {
        logger.detachAppender(log);
        server.close();
    }

    @Test
    void aPeerThatHasStoppedIsLost() throws IOException {
        assertThat(client.call(peer, ECHO, DATA, PeerClient.Wait.BRIEFLY)).isEqualTo(DATA);
        server.close();
        assertLost(ECHO);
    }

    @Test
    void aPeerThatEndsInMidResponseIsLost() {
        server.stream(ECHO, (caller, _, _) -> server.abort(caller));
        assertLost(ECHO);
    }

    @Test
    void aPeerWhoseAddressAnotherProcessHasTakenIsLost() {
        peer = new Peer(peer.name(), peer.replica(), "earlier", peer.address());
        assertLost(ECHO);
    }

    @Test
    void aPortThatNeverWorkedIsAFault() throws IOException {
        peer = new Peer(peer.name(), peer.replica(), peer.process(), freeAddress());
        assertFault(ECHO, "ConnectException");
    }

    @Test
    void aFailedHandshakeIsAFault() {
        PeerSecurity other = new PeerSecurity(new ClusterSecret("another secret altogether"), true);
        client = new PeerClient("client", () -> other);
        assertFault(ECHO, "secret");
    }

    @Test
    void aWrongSignatureIsAFault() {
        // HTTP trims the header, so the server verifies another caller than the one that was signed.
        client = new PeerClient("client ", () -> SECURITY);
        assertFault(ECHO, "wrong signature");
    }

    @Test
    void anUnknownEndpointIsAFaultThatRepeatsDoNotLogAgain() {
        Endpoint<String, String> unknown = new Endpoint<>("/v2/echo", String.class, String.class);
        for (int i = 0; i < 20; i++) {
            call(unknown);
        }
        assertThat(log.list).hasSizeLessThan(4);
        assertThat(log.list.getFirst().getFormattedMessage()).contains("replica-2", "/v2/echo", "unknown endpoint");
        assertThat(call(unknown).problem().code()).isEqualTo(ErrorCode.UNAVAILABLE);
    }

    @Test
    void anUnreadableRequestIsAFault() {
        server.answer(new Endpoint<>(ECHO.path(), Long.class, Long.class), (_, number) -> number);
        assertFault(ECHO, "unreadable JSON");
    }

    @Test
    void anUnreadableAnswerIsAFault() {
        assertFault(new Endpoint<>(ECHO.path(), String.class, Long.class), "InvalidFormatException");
    }

    @Test
    void aTimeoutIsAFault() {
        CompletableFuture<String> answer = new CompletableFuture<>();
        server.answer(ECHO, (_, _) -> answer.join());
        try {
            assertFault(ECHO, "SocketTimeoutException");
        } finally {
            answer.complete("");
        }
    }

    private void assertLost(Endpoint<String, ?> endpoint) {
        assertThat(call(endpoint).problem().code()).isEqualTo(ErrorCode.REPLICA_LOST);
        assertThat(log.list).isEmpty();
    }

    private void assertFault(Endpoint<String, ?> endpoint, String cause) {
        assertThat(call(endpoint).problem().code()).isEqualTo(ErrorCode.UNAVAILABLE);
        assertThat(log.list).singleElement().satisfies(event -> {
            assertThat(event.getLevel()).isEqualTo(Level.WARN);
            assertThat(event.getThrowableProxy()).isNull();
            assertThat(event.getFormattedMessage())
                    .contains(peer.name(), endpoint.path(), cause)
                    .doesNotContain(DATA);
        });
    }

    private ProblemException call(Endpoint<String, ?> endpoint) {
        ProblemException failure = catchThrowableOfType(
                ProblemException.class, () -> client.call(peer, endpoint, DATA, PeerClient.Wait.BRIEFLY));
        assertThat(failure.kind()).as("the kind that failover goes by").isEqualTo(ErrorKind.UNAVAILABLE);
        return failure;
    }

    private static InetSocketAddress freeAddress() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return new InetSocketAddress(socket.getInetAddress(), socket.getLocalPort());
        }
    }
}
