package dev.sortie.cluster.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.testing.Programs;
import dev.sortie.testing.Service;
import java.io.IOException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * A network namespace for each replica, with this process's own as the router between them. A cut link drops packets
 * silently, and this process reaches every replica regardless.
 */
final class Network {
    /** Runs a command in the private namespaces that a network needs. All its processes end with it. */
    static final List<String> SANDBOX = List.of(
            "unshare",
            "--map-root-user",
            "--net",
            "--pid",
            "--kill-child",
            "--mount-proc",
            "sh",
            "-c",
            "mount -t tmpfs none /run && ip link set lo up && exec \"$@\"",
            "sh");

    private final int size;
    private final List<String> cuts = new ArrayList<>();

    Network(int size) throws IOException {
        this.size = size;
        assertThat(NetworkInterface.networkInterfaces().flatMap(NetworkInterface::inetAddresses))
                .as("the addresses of a sandbox")
                .allMatch(InetAddress::isLoopbackAddress);
        Files.writeString(Path.of("/proc/sys/net/ipv4/ip_forward"), "1");
        for (int index = 0; index < size; index++) {
            """
            netns add r#
            link add name to# type veth peer name eth0 netns r#
            address add 10.0.#.1/24 dev to#
            link set to# up
            -n r# address add 10.0.#.2/24 dev eth0
            -n r# link set eth0 up
            -n r# link set lo up
            -n r# route add default via 10.0.#.1
            """.replace("#", String.valueOf(index)).lines().forEach(Network::ip);
        }
    }

    private static void ip(String arguments) {
        Programs.run(("ip " + arguments).split(" "));
    }

    String host(int index) {
        return "10.0." + index + ".2";
    }

    /** Puts a replica into its namespace. */
    void attach(Service replica, int index) {
        replica.under(List.of("ip", "netns", "exec", "r" + index)).listeningOn(host(index));
    }

    /** Cuts the link between two replicas, both ways. */
    void cut(int one, int other) {
        for (String route : List.of(host(one) + " to " + host(other), host(other) + " to " + host(one))) {
            cuts.add("from " + route + " blackhole");
            ip("rule add " + cuts.getLast());
        }
    }

    void isolate(int index) {
        for (int other = 0; other < size; other++) {
            if (other != index) {
                cut(index, other);
            }
        }
    }

    void heal() {
        cuts.forEach(cut -> ip("rule delete " + cut));
        cuts.clear();
    }
}
