package dev.sortie.benchmark.processes;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/** A cluster whose replicas are processes on loopback. With one replica, the service runs without clustering. */
public record LocalCluster(List<ServerProcess> replicas) implements AutoCloseable {
    /** A cluster that is given API keys needs this among them, to be asked for its members. */
    public static final String KEY = "the-key-of-the-benchmark";

    /** Enough to sort 1 GB of lines in one run, so that a single replica need not merge where a cluster would not. */
    private static final String DEFAULT_MEMORY = "2GB";

    private static final String MEMORY = "--sortie.memory=";

    private static final AtomicInteger NEXT_PORT = new AtomicInteger(10_000);
    private static final int MAX_POLLS = 600;
    private static final Duration POLL_INTERVAL = Duration.ofMillis(100);

    /** Starts {@code size} replicas that share all cores. */
    public static LocalCluster onSharedCores(ServerPool servers, int size, String... moreSettings) throws Exception {
        return start(servers, Collections.nCopies(size, List.of()), moreSettings);
    }

    /** Starts {@code size} replicas, with replica {@code i} pinned to core {@code i}. */
    public static LocalCluster pinned(ServerPool servers, int size, String... moreSettings) throws Exception {
        return start(
                servers,
                IntStream.range(0, size)
                        .mapToObj(core -> List.of("taskset", "-c", String.valueOf(core)))
                        .toList(),
                moreSettings);
    }

    private static LocalCluster start(ServerPool servers, List<List<String>> launchers, String... moreSettings)
            throws Exception {
        var addresses = new ArrayList<String>();
        while (addresses.size() < launchers.size()) {
            addresses.add("127.0.0.1:" + freeMemberPort());
        }
        String secret = UUID.randomUUID().toString();
        var starts = new ArrayList<Callable<ServerProcess>>();
        for (String address : addresses) {
            List<String> launcher = launchers.get(starts.size());
            var settings = new ArrayList<>(List.of(moreSettings));
            if (settings.stream().noneMatch(setting -> setting.startsWith(MEMORY))) {
                settings.add(MEMORY + DEFAULT_MEMORY);
            }
            if (addresses.size() > 1) {
                settings.add("--sortie.cluster.address=" + address);
                settings.add("--sortie.cluster.members=" + String.join(",", addresses));
                settings.add("--sortie.cluster.secret=" + secret);
            }
            starts.add(() -> servers.start(launcher, settings));
        }
        var cluster = new LocalCluster(Commands.runConcurrently(starts));
        cluster.awaitAllMembers();
        return cluster;
    }

    /**
     * Finds a free member port whose peer port ({@code port + 100}) is also free. The search starts below the ephemeral
     * range, so that an outgoing connection cannot take either port before the replica binds it.
     */
    private static int freeMemberPort() {
        return IntStream.generate(() -> NEXT_PORT.getAndAdd(200))
                .filter(port -> isFree(port) && isFree(port + 100))
                .findFirst()
                .orElseThrow();
    }

    private static boolean isFree(int port) {
        try (var _ = new ServerSocket(port, 0, InetAddress.getLoopbackAddress())) {
            return true;
        } catch (IOException inUse) {
            return false;
        }
    }

    /** Waits until every replica sees all the others. Readiness is not enough, because it needs only a majority. */
    private void awaitAllMembers() throws IOException, InterruptedException {
        for (ServerProcess replica : replicas) {
            for (int polls = 0; membersSeenBy(replica) < size(); polls++) {
                if (polls == MAX_POLLS) {
                    throw new IOException("The replicas did not find each other");
                }
                Thread.sleep(POLL_INTERVAL);
            }
        }
    }

    private static int membersSeenBy(ServerProcess replica) throws IOException, InterruptedException {
        return Commands.curl("--oauth2-bearer", KEY, replica.address() + "/v1/cluster")
                        .split("\"name\"")
                        .length
                - 1;
    }

    public int size() {
        return replicas.size();
    }

    /** The URL of the benchmark's job on the replica with this index. */
    public String job(int replica) {
        return replicas.get(replica).job();
    }

    /** Each replica's value of the Prometheus metric with this name. */
    public List<Double> metric(String name) throws IOException, InterruptedException {
        var values = new ArrayList<Double>();
        for (ServerProcess replica : replicas) {
            values.add(replica.metric(name));
        }
        return values;
    }

    /** The user plus system CPU seconds of each replica since it started. */
    public List<Double> cpuSeconds() {
        return replicas.stream()
                .map(replica -> Commands.cpuSeconds(replica.process()))
                .toList();
    }

    /** The CPU seconds of each replica since {@link #cpuSeconds} returned {@code before}. */
    public List<Double> cpuSecondsSince(List<Double> before) {
        List<Double> now = cpuSeconds();
        return IntStream.range(0, size())
                .mapToObj(replica -> now.get(replica) - before.get(replica))
                .toList();
    }

    /** Kills the replicas. Their data is discarded, so a graceful shutdown would only waste time. */
    @Override
    public void close() throws InterruptedException {
        for (ServerProcess replica : replicas) {
            replica.process().destroyForcibly().waitFor();
        }
    }
}
