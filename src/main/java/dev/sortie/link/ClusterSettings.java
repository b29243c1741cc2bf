package dev.sortie.link;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How a replica finds the others.
 *
 * @param address its own {@code host:port}
 * @param members the addresses of all replicas; empty where {@code dns} is given
 * @param dns a name that resolves to all replicas, which then use the same port
 * @param size how many replicas there are meant to be; writes need a majority of it
 * @param lostAfter how long a replica may be silent before it counts as lost
 */
public record ClusterSettings(
        String address, List<String> members, @Nullable String dns, String secret, int size, Duration lostAfter) {
    private static final Pattern ADDRESS = Pattern.compile(".+:[0-9]{1,5}");
    private static final int SHORTEST_SECRET = 16;

    /** Heartbeats are a second apart, and one that is late must not count as a loss. */
    private static final int SHORTEST_SILENCE_SECONDS = 3;

    public ClusterSettings {
        require(ADDRESS.matcher(address).matches(), "address must be this replica's host:port");
        require(members.isEmpty() != (dns == null), "members or sortie.cluster.dns must be given, but not both");
        require(members.stream().allMatch(ADDRESS.asMatchPredicate()), "members must each be a host:port");
        require(secret.length() >= SHORTEST_SECRET, "secret must have at least " + SHORTEST_SECRET + " characters");
        require(size >= Math.max(1, members.size()), "size must be given with dns, and be no less than the members");
        require(Set.copyOf(members).size() == members.size(), "members must name each replica once");
        require(
                lostAfter.toSeconds() >= SHORTEST_SILENCE_SECONDS,
                "lost-after must be at least " + SHORTEST_SILENCE_SECONDS + "s");
    }

    /** Hazelcast would report an address that cannot be had in a hundred lines of stack traces. */
    public void checkAddressIsFree() {
        try (ServerSocket trial = new ServerSocket()) {
            trial.bind(new InetSocketAddress(ownIp(), port()));
        } catch (IOException | IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    "sortie.cluster.address must be a free port of this machine, which " + address + " is not", e);
        }
    }

    private static void require(boolean holds, String rule) {
        if (!holds) {
            throw new IllegalArgumentException("sortie.cluster." + rule);
        }
    }

    String ownIp() {
        try {
            return InetAddress.getByName(address.substring(0, address.lastIndexOf(':')))
                    .getHostAddress();
        } catch (UnknownHostException e) {
            throw new IllegalArgumentException("sortie.cluster.address names an unknown host", e);
        }
    }

    int port() {
        return Integer.parseInt(address.substring(address.lastIndexOf(':') + 1));
    }

    /** Without the secret. */
    @Override
    public String toString() {
        return "cluster of " + size + " at " + address;
    }
}
