package dev.sortie.cluster.membership;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.UnknownHostException;
import java.security.Security;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How a replica finds and talks to the others.
 *
 * @param address its own {@code host:port}
 * @param peerPort null for the port of the address plus 100
 * @param members the addresses of some or all replicas; empty where {@code dns} is given
 * @param dns a name that resolves to all replicas, which then use the same port
 */
public record ClusterSettings(
        String address,
        @Nullable Integer peerPort,
        List<String> members,
        @Nullable String dns,
        String secret,
        boolean encrypt,
        Policy policy) {
    private static final Pattern ADDRESS = Pattern.compile(".+:[0-9]{1,5}");
    private static final int MIN_SECRET_LENGTH = 16;
    private static final int PEER_PORT_OFFSET = 100;

    /** Heartbeats are a second apart, and one that is late must not count as a loss. */
    private static final int MIN_SILENCE_SECONDS = 3;

    /**
     * The cluster's size and timeouts.
     *
     * @param size how many replicas must be present to found the cluster, or to forget a missing replica
     * @param lostAfter how long a replica may be silent before it counts as lost
     * @param repairDelay how long a replica may be lost before others take over its copies
     * @param maxCopies the most copies that a job may ask for, however many replicas there are
     */
    public record Policy(int size, Duration lostAfter, Duration repairDelay, int maxCopies) {
        public static final Policy LONE = new Policy(1, Duration.ofSeconds(10), Duration.ZERO, Integer.MAX_VALUE);
    }

    public ClusterSettings {
        require(ADDRESS.matcher(address).matches(), "address must be this replica's host:port");
        require(members.isEmpty() != (dns == null), "members or sortie.cluster.dns must be given, but not both");
        require(members.stream().allMatch(ADDRESS.asMatchPredicate()), "members must each be a host:port");
        require(secret.length() >= MIN_SECRET_LENGTH, "secret must have at least " + MIN_SECRET_LENGTH + " characters");
        int minSize = Math.max(1, members.size());
        require(policy.size() >= minSize, "size must be given with dns, and be no less than the members");
        require(Set.copyOf(members).size() == members.size(), "members must name each replica once");
        require(policy.maxCopies() >= 2, "max-copies must be at least 2");
        long lostAfter = policy.lostAfter().toSeconds();
        require(lostAfter >= MIN_SILENCE_SECONDS, "lost-after must be at least " + MIN_SILENCE_SECONDS + "s");
        boolean hasOwnPort = peerPort == null || (peerPort > 0 && peerPort != portOf(address));
        require(hasOwnPort, "peer-port must be a port of its own");
    }

    static {
        // By default the JVM caches DNS answers for 30 s, too long to find replicas. It reads these properties once.
        Security.setProperty("networkaddress.cache.ttl", "2");
        Security.setProperty("networkaddress.cache.negative.ttl", "1");
    }

    /** The default {@code size}. A replica that names only another, to join that, must never found a cluster by itself. */
    public static int defaultSize(String address, List<String> members) {
        boolean namesOnlyAnother =
                members.size() == 1 && !resolve(members.getFirst()).equals(resolve(address));
        return namesOnlyAnother ? 2 : members.size();
    }

    /** Empty for a malformed address, which the constructor reports. */
    private static Optional<InetSocketAddress> resolve(String address) {
        return Optional.of(address)
                .filter(ADDRESS.asMatchPredicate())
                .map(_ -> new InetSocketAddress(hostOf(address), portOf(address)));
    }

    /** Fails with one clear message, where Hazelcast would log a hundred lines of stack traces. */
    public void checkPortsAreFree() {
        checkFree("address", port());
        checkFree("peer-port", peerPortOrDefault());
    }

    private void checkFree(String setting, int port) {
        try (ServerSocket trial = new ServerSocket()) {
            trial.bind(new InetSocketAddress(ownIp(), port));
        } catch (IOException | IllegalArgumentException e) {
            String rule = " must be a free port of this machine, which " + hostOf(address) + ":" + port + " is not";
            throw new IllegalArgumentException("sortie.cluster." + setting + rule, e);
        }
    }

    private static void require(boolean holds, String rule) {
        if (!holds) {
            throw new IllegalArgumentException("sortie.cluster." + rule);
        }
    }

    public InetSocketAddress peerAddress() {
        return new InetSocketAddress(ownIp(), peerPortOrDefault());
    }

    private int peerPortOrDefault() {
        return peerPort != null ? peerPort : port() + PEER_PORT_OFFSET;
    }

    String ownIp() {
        try {
            return InetAddress.getByName(hostOf(address)).getHostAddress();
        } catch (UnknownHostException e) {
            throw new IllegalArgumentException("sortie.cluster.address names an unknown host", e);
        }
    }

    private static String hostOf(String address) {
        return address.substring(0, address.lastIndexOf(':'));
    }

    int port() {
        return portOf(address);
    }

    private static int portOf(String address) {
        return Integer.parseInt(address.substring(address.lastIndexOf(':') + 1));
    }

    /** Without the secret. */
    @Override
    public String toString() {
        return "cluster of " + policy.size() + " at " + address;
    }
}
