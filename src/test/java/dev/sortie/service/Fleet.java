package dev.sortie.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Replicas of one cluster, as processes on loopback. */
final class Fleet implements AutoCloseable {
    static final String SECRET = "a secret of the tests";

    private final List<String> addresses = new ArrayList<>();
    private final List<Service> replicas = new CopyOnWriteArrayList<>();
    private final int size;

    /** Starts so many replicas, and keeps addresses for the spare ones. */
    Fleet(int size, int spares) throws IOException {
        this.size = size;
        List<ServerSocket> free = new ArrayList<>();
        for (int index = 0; index < size + spares; index++) {
            free.add(new ServerSocket(0, 1, InetAddress.getLoopbackAddress()));
            addresses.add("127.0.0.1:" + free.getLast().getLocalPort());
        }
        for (ServerSocket socket : free) {
            socket.close();
        }
        replicas.addAll(inParallel(IntStream.range(0, size).boxed().toList(), index -> start(index, SECRET)));
        awaitWhole();
    }

    /** Starts the replica at an address, which may be a spare one. With another secret, it is a cluster of one. */
    Service start(int index, String secret) throws IOException {
        boolean ours = secret.equals(SECRET);
        return Service.start(
                List.of("-Xmx192m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"),
                "--sortie.memory=32MB",
                "--sortie.fan-in=4",
                "--sortie.shutdown-delay=1s",
                "--sortie.cluster.address=" + addresses.get(index),
                "--sortie.cluster.members=" + String.join(",", addresses.subList(0, ours ? size : 1)),
                "--sortie.cluster.secret=" + secret,
                "--sortie.cluster.lost-after=8s",
                "--sortie.cluster.repair-delay=4s");
    }

    Service get(int index) {
        return replicas.get(index);
    }

    List<Service> all() {
        return replicas;
    }

    String name(int index) {
        return addresses.get(index);
    }

    /** Starts those replicas that are down, and waits for all to be ready. */
    void revive() {
        inParallel(replicas.stream().filter(replica -> !isUp(replica)).toList(), replica -> {
            replica.restart();
            return replica;
        });
        awaitWhole();
    }

    private static boolean isUp(Service replica) {
        return ProcessHandle.of(replica.pid()).filter(ProcessHandle::isAlive).isPresent();
    }

    private void awaitWhole() {
        replicas.forEach(replica -> awaitMembers(replica, size));
    }

    static void awaitMembers(Service replica, int count) {
        await().ignoreExceptions().atMost(Duration.ofMinutes(1)).untilAsserted(() -> {
            assertThat(replica.client()
                            .get("/v1/cluster")
                            .json()
                            .get("replicas")
                            .size())
                    .isEqualTo(count);
            assertThat(isReady(replica)).isTrue();
        });
    }

    static boolean isReady(Service replica) {
        try (InputStream answer =
                replica.uri("/actuator/health/readiness").toURL().openStream()) {
            return answer.readAllBytes().length > 0;
        } catch (IOException notReady) {
            return false;
        }
    }

    /** How many of the replicas that are up hold each run, by its file's name. */
    Map<Path, Long> copies() throws IOException {
        List<Path> files = new ArrayList<>();
        for (Service replica : replicas) {
            files.addAll(isUp(replica) ? replica.files() : List.of());
        }
        return files.stream()
                .filter(file -> file.toString().endsWith(".run"))
                .collect(Collectors.groupingBy(Path::getFileName, Collectors.counting()));
    }

    /** Deletes all jobs, and waits until no replica holds a run or a buffer. */
    void clear() {
        get(0).deleteJobs();
        await().atMost(Duration.ofSeconds(40)).untilAsserted(() -> {
            assertThat(copies()).isEmpty();
            assertThat(get(0).client().get("/v1/cluster").json().findValues("memoryUsed"))
                    .allMatch(used -> used.asLong() == 0);
        });
    }

    private static <T> List<Service> inParallel(List<T> items, Starter<T> starter) {
        try (ExecutorService threads = Executors.newCachedThreadPool()) {
            return items.stream().map(item -> threads.submit(() -> starter.start(item))).toList().stream()
                    .map(started -> {
                        try {
                            return started.get();
                        } catch (InterruptedException | ExecutionException e) {
                            throw new IllegalStateException(e);
                        }
                    })
                    .toList();
        }
    }

    @FunctionalInterface
    private interface Starter<T> {
        Service start(T item) throws IOException;
    }

    @Override
    public void close() {
        replicas.forEach(Service::close);
    }
}
