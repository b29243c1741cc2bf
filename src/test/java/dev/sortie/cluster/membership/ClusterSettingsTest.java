package dev.sortie.cluster.membership;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Settings with which a cluster could not work are refused by name. */
class ClusterSettingsTest {
    @ParameterizedTest
    @CsvSource({
        "localhost, localhost:1, PT10S, address must be",
        "localhost:99999, localhost:1, PT10S, address must be a free port",
        "localhost:1, localhost, PT10S, members must each",
        "localhost:1, localhost:1 localhost:1, PT10S, members must name each replica once",
        "localhost:1, localhost:1, PT0.01S, lost-after must be at least 3s"
    })
    void refusesASetting(String address, String members, Duration lostAfter, String rule) {
        assertThatThrownBy(() -> check(address, members, lostAfter)).hasMessageStartingWith("sortie.cluster." + rule);
    }

    @ParameterizedTest
    @CsvSource({"127.0.0.1:1, 1", "localhost:1, 1", "127.0.0.1:2, 2", "127.0.0.1:2 127.0.0.1:3 127.0.0.1:4, 3"})
    void aReplicaThatNamesOnlyAnotherFoundsNothingAlone(String members, int size) {
        assertThat(ClusterSettings.defaultSize("127.0.0.1:1", List.of(members.split(" "))))
                .isEqualTo(size);
    }

    @Test
    void refusesAPortThatIsTaken() throws IOException {
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.ofLiteral("127.0.0.1"))) {
            String address = "127.0.0.1:" + taken.getLocalPort();
            assertThatThrownBy(() -> check(address, address, Duration.ofSeconds(10)))
                    .hasMessageContaining("free port");
        }
    }

    private static void check(String address, String members, Duration lostAfter) {
        List<String> all = List.of(members.split(" "));
        ClusterSettings.Policy policy = new ClusterSettings.Policy(all.size(), lostAfter, Duration.ZERO, 2);
        new ClusterSettings(address, null, all, null, "a-secret-of-the-tests", true, policy).checkPortsAreFree();
    }
}
