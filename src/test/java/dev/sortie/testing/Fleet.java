package dev.sortie.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.ObjIntConsumer;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** The initial replicas of a cluster, as processes. */
public final class Fleet implements AutoCloseable {
    public static final String SECRET = "a secret of the tests";
    static final Duration LOST_AFTER = Duration.ofSeconds(8);

    /** Ample for an election, a rejoin or a repair on a busy machine. */
    public static final Duration RECOVERY = Duration.ofSeconds(90);

    private final List<String> names;
    private final List<Service> replicas = new ArrayList<>();

    /** Starts a replica at each address, after passing it and its index to {@code setUp}. */
    public Fleet(List<String> addresses, ObjIntConsumer<Service> setUp) throws IOException {
        names = addresses;
        for (String address : addresses) {
            Service replica = prepare(address);
            setUp.accept(replica, replicas.size());
            replicas.add(replica);
        }
        try {
            revive();
        } catch (IOException | RuntimeException | AssertionError e) {
            close();
            throw e;
        }
    }

    /** Starts this number of replicas on loopback. */
    public static Fleet start(int size) throws IOException {
        return start(size, (_, _) -> {});
    }

    public static Fleet start(int size, ObjIntConsumer<Service> setUp) throws IOException {
        return new Fleet(Stream.generate(Fleet::freeAddress).limit(size).toList(), setUp);
    }

    public static String freeAddress() {
        return "127.0.0.1:" + Ports.reserve();
    }

    /** A further replica, with a new address and the cluster's settings. The caller starts and closes it. */
    public Service newcomer() throws IOException {
        return prepare(freeAddress());
    }

    public Service prepare(String address) throws IOException {
        return prepare(address, names);
    }

    /** A replica of a cluster with these first members, for a test that starts and awaits them itself. */
    public static Service prepare(String address, List<String> names) throws IOException {
        return Service.prepare(
                List.of("-Xmx192m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"),
                "--sortie.memory=32MB",
                "--sortie.fan-in=4",
                "--sortie.shutdown-delay=1s",
                "--sortie.cluster.address=" + address,
                "--sortie.cluster.members=" + String.join(",", names),
                "--sortie.cluster.secret=" + SECRET,
                "--sortie.cluster.lost-after=" + LOST_AFTER.toSeconds() + "s",
                "--sortie.cluster.repair-delay=4s");
    }

    /** Sends SIGTERM, and returns the exit. With {@code leave}, the replica is told that it will not come back. */
    public static CompletableFuture<?> stop(Service replica, boolean leave) throws IOException {
        if (leave) {
            Files.createFile(replica.data().resolve("leave"));
        }
        ProcessHandle process = ProcessHandle.of(replica.pid()).orElseThrow();
        process.destroy();
        return process.onExit();
    }

    /** Waits until so many replicas vote, as this one sees it. */
    public static void awaitVoters(Service replica, int count) {
        await().atMost(RECOVERY)
                .untilAsserted(() -> assertThat(replica.cluster().findValues("voter"))
                        .filteredOn(JsonNode::asBoolean)
                        .hasSize(count));
    }

    public Service get(int index) {
        return replicas.get(index);
    }

    public List<Service> all() {
        return replicas;
    }

    public List<Service> without(Service replica) {
        return replicas.stream().filter(other -> other != replica).toList();
    }

    /** The replica that leads, once one does. */
    public Service leader() {
        Callable<Optional<Service>> find = () -> get(0).cluster()
                .get("replicas")
                .valueStream()
                .filter(status -> status.get("leader").asBoolean())
                .map(status -> get(names.indexOf(status.get("name").asString())))
                .findFirst();
        return await().atMost(RECOVERY)
                .pollDelay(Duration.ZERO)
                .until(find, Optional::isPresent)
                .orElseThrow();
    }

    public String name(int index) {
        return names.get(index);
    }

    public List<String> names() {
        return names;
    }

    /** The names of the replicas that answer, as one of them sees it. */
    public static List<String> present(Service replica) {
        return replica.cluster().get("replicas").findValuesAsString("name");
    }

    public static List<String> missing(Service replica) {
        return replica.cluster()
                .path("missing")
                .valueStream()
                .map(JsonNode::asString)
                .toList();
    }

    /** How many records a replica has read for sorting since it started. */
    public static long recordsSortedBy(Service replica) {
        try (InputStream metrics = replica.managementUri("/actuator/prometheus")
                .toURL()
                .openConnection(Proxy.NO_PROXY)
                .getInputStream()) {
            return new String(metrics.readAllBytes(), UTF_8)
                    .lines()
                    .filter(line -> line.startsWith("sortie_input_records_total "))
                    .mapToLong(line -> (long) Double.parseDouble(line.split(" ")[1]))
                    .findFirst()
                    .orElseThrow();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static int runsShortOfCopies(Service replica) {
        return replica.cluster().required("runsShortOfCopies").asInt();
    }

    /** What the first replica says of the one with this index. */
    public JsonNode status(int index) {
        return get(0).cluster()
                .get("replicas")
                .valueStream()
                .filter(status -> status.get("name").asString().equals(name(index)))
                .findFirst()
                .orElseThrow();
    }

    /** Starts those replicas that are down, and waits until all are ready and see each other. */
    public void revive() throws IOException {
        launchStopped();
        replicas.forEach(Service::awaitReady);
        replicas.forEach(replica -> awaitMembers(replica, names));
    }

    /** Starts the replicas that are down, without waiting for them, and returns their number. */
    public int launchStopped() throws IOException {
        List<Service> stopped =
                replicas.stream().filter(replica -> !replica.isRunning()).toList();
        for (Service replica : stopped) {
            replica.launch();
        }
        return stopped.size();
    }

    /** Waits until a replica is ready, and the cluster that it knows has these members and no others. */
    public static void awaitMembers(Service replica, List<String> names) {
        await().ignoreExceptions().atMost(RECOVERY).untilAsserted(() -> {
            assertThat(present(replica)).containsExactlyInAnyOrderElementsOf(names);
            assertThat(missing(replica)).isEmpty();
            assertThat(replica.isReady()).isTrue();
        });
    }

    private List<Service> running() {
        return replicas.stream().filter(Service::isRunning).toList();
    }

    /** The run files of the replicas that are up. */
    private List<Path> runs() throws IOException {
        List<Path> runs = new ArrayList<>();
        for (Service replica : running()) {
            runs.addAll(replica.runs());
        }
        return runs;
    }

    /** How many of the replicas that are up hold each run, by its file's name. */
    public Map<Path, Long> copies() throws IOException {
        return runs().stream().collect(groupingBy(Path::getFileName, counting()));
    }

    /** The names of the runs that do not have exactly two equal copies on the replicas that are up. */
    public List<Path> unsoundRuns() throws IOException {
        List<Path> unsound = new ArrayList<>();
        for (List<Path> copies :
                runs().stream().collect(groupingBy(Path::getFileName)).values()) {
            if (copies.size() != 2 || Files.mismatch(copies.getFirst(), copies.getLast()) >= 0) {
                unsound.add(copies.getFirst().getFileName());
            }
        }
        return unsound;
    }

    /** Waits until every run has two equal copies, and the cluster says so. */
    public void awaitTwoCopiesOfEach() {
        await().ignoreExceptions()
                .atMost(RECOVERY)
                .during(Duration.ofSeconds(1))
                .untilAsserted(() -> {
                    assertThat(runsShortOfCopies(running().getFirst()))
                            .as("runsShortOfCopies")
                            .isZero();
                    assertThat(unsoundRuns())
                            .as("runs without two equal copies")
                            .isEmpty();
                });
    }

    /** Deletes all jobs, and waits until no replica holds a run or a buffer. */
    public void clear() {
        await().atMost(RECOVERY).pollDelay(Duration.ZERO).untilAsserted(() -> {
            get(0).deleteJobs();
            assertThat(copies()).isEmpty();
            assertThat(get(0).cluster().findValues("memoryUsed")).allMatch(used -> used.asLong() == 0);
        });
    }

    @Override
    public void close() {
        replicas.forEach(Service::close);
    }
}
