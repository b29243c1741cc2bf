package dev.sortie.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.springframework.util.FileSystemUtils;
import tools.jackson.databind.JsonNode;

/** The packaged jar as a process on a free loopback port, with a working directory of its own under {@code target}. */
public final class Service implements AutoCloseable {
    private static final Path TARGET = Path.of("target").toAbsolutePath();
    private static Service shared;

    private final Path home;
    private final int port;
    private final List<String> command = new ArrayList<>();

    /** The warm-up would add a second or two to each start. */
    private final Map<String, String> environment = new HashMap<>(Map.of("SORTIE_WARM_UP", "false"));

    private final Client client;
    private int probePort;
    private volatile Process process;

    private Service(List<String> jvmFlags, List<String> settings) throws IOException {
        home = Files.createTempDirectory(TARGET, "service-");
        port = freePort();
        probePort = port;
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(jvmFlags);
        command.addAll(List.of("-jar", TARGET.resolve("sortie.jar").toString(), "--server.port=" + port));
        command.addAll(settings);
        client = new Client(uri(""));
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    }

    private static int freePort() throws IOException {
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return free.getLocalPort();
        }
    }

    /** A small service that has yet to be started, by {@link #restart} or {@link #launch}. */
    static Service prepare(String... settings) throws IOException {
        return new Service(List.of("-Xmx256m", "-XX:TieredStopAtLevel=1"), List.of(settings));
    }

    Service withVariable(String name, String value) {
        environment.put(name, value);
        return this;
    }

    Service withManagementPort() throws IOException {
        probePort = freePort();
        command.add("--management.server.port=" + probePort);
        return this;
    }

    /** Where probes and metrics are served. */
    URI managementUri(String target) {
        return URI.create("http://127.0.0.1:" + probePort + target);
    }

    /** Starts a service with settings such as {@code --sortie.memory=16MB}, and waits until it is ready. */
    public static Service start(List<String> jvmFlags, String... settings) throws IOException {
        return startUnder(List.of(), jvmFlags, settings);
    }

    /** As {@link #start}, through a command that prepares the process and then becomes its remaining arguments. */
    static Service startUnder(List<String> launcher, List<String> jvmFlags, String... settings) throws IOException {
        Service service = new Service(jvmFlags, List.of(settings));
        service.command.addAll(0, launcher);
        service.restart();
        return service;
    }

    /**
     * The service that test classes share, with so little memory that some tens of megabytes spill and are merged twice.
     * Tests neither stop it nor leave jobs in it.
     */
    public static synchronized Service shared() {
        if (shared == null) {
            try {
                shared = start(
                        List.of("-Xmx256m", "-XX:TieredStopAtLevel=1"), "--sortie.memory=16MB", "--sortie.fan-in=4");
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return shared;
    }

    /** Starts it again on the same port and data, after killing it if it still runs. */
    public void restart() throws IOException {
        kill();
        launch();
        await().atMost(Duration.ofMinutes(2)).until(this::isReady);
    }

    /** Starts the process, and does not wait for it. */
    Process launch() throws IOException {
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().putAll(environment);
        process = builder.directory(home.toFile())
                .redirectErrorStream(true)
                .redirectOutput(
                        ProcessBuilder.Redirect.appendTo(home.resolve("log").toFile()))
                .start();
        return process;
    }

    private boolean isReady() throws IOException {
        assertThat(process.isAlive())
                .as("The service runs. Its log:%n%s", log())
                .isTrue();
        try (InputStream answer =
                managementUri("/actuator/health/readiness").toURL().openStream()) {
            return answer.readAllBytes().length > 0;
        } catch (IOException notYet) {
            return false;
        }
    }

    /** As {@code kill -9}. */
    public void kill() {
        if (process != null) {
            process.destroyForcibly().onExit().join();
        }
    }

    public Client client() {
        return client;
    }

    public int port() {
        return port;
    }

    public long pid() {
        return process.pid();
    }

    public URI uri(String target) {
        return URI.create("http://127.0.0.1:" + port + target);
    }

    /** All that it has printed, over all its starts. */
    public String log() throws IOException {
        return new String(Files.readAllBytes(home.resolve("log")), UTF_8);
    }

    /** The runs, manifests and temporary files in the default data directory. */
    public List<Path> files() throws IOException {
        try (Stream<Path> files = Files.list(home.resolve("sortie-data"))) {
            return files.filter(file -> !file.endsWith("identity")).sorted().toList();
        }
    }

    /** One of the figures in {@code /v1/cluster}. */
    public long gauge(String name) {
        return client.get("/v1/cluster").json().at("/replicas/0").required(name).asLong();
    }

    /** Waits until it holds no buffer and no file, and fails if that does not come about. */
    public void awaitEmpty() {
        await().pollDelay(Duration.ZERO).atMost(Duration.ofSeconds(20)).untilAsserted(() -> {
            assertThat(gauge("memoryUsed")).as("memory in use").isZero();
            assertThat(gauge("diskUsed")).as("disk in use").isZero();
            assertThat(files()).isEmpty();
        });
    }

    public void deleteJobs() {
        for (JsonNode job : client.get("/v1/jobs?limit=1000").json().get("jobs")) {
            client.delete("/v1/jobs/" + job.get("id").asString());
        }
    }

    /** Kills it and removes its data. Its log stays. */
    @Override
    public void close() {
        kill();
        FileSystemUtils.deleteRecursively(home.resolve("sortie-data").toFile());
    }
}
