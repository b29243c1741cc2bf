package dev.sortie.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.springframework.util.FileSystemUtils;
import tools.jackson.databind.JsonNode;

/**
 * The packaged jar as a process on a free loopback port, with a working directory of its own under {@code target}. The
 * system property {@code jar} names another jar, such as an earlier release.
 */
public final class Service implements AutoCloseable {
    private static final Path TARGET = Path.of("target").toAbsolutePath();
    public static final Path JAR =
            Path.of(System.getProperty("jar", "target/sortie.jar")).toAbsolutePath();

    /** The files that a data directory has whether or not there are jobs. */
    private static final Set<String> BOOKKEEPING = Set.of("identity", "catalog", "catalog.draft");

    private static final int PROBE_TIMEOUT_MILLIS = 20_000;
    private static Service shared;

    private final Path home;
    private final int port;
    private final List<String> command = new ArrayList<>();

    /** The warm-up would add a second or two to each start. */
    private final Map<String, String> environment = new HashMap<>(Map.of("SORTIE_WARM_UP", "false"));

    private String host = "127.0.0.1";
    private Client client;
    private int probePort;
    private volatile Process process;

    private Service(List<String> jvmFlags, List<String> settings) throws IOException {
        home = Files.createTempDirectory(TARGET, "service-");
        port = Ports.reserve();
        probePort = port;
        command.add(Programs.JAVA);
        command.addAll(jvmFlags);
        command.addAll(List.of("-jar", JAR.toString(), "--server.port=" + port));
        command.addAll(settings);
        client = new Client(uri(""));
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    }

    /** A small service that has yet to be started, by {@link #restart} or {@link #launch}. */
    public static Service prepare(String... settings) throws IOException {
        return prepare(List.of("-Xmx256m", "-XX:TieredStopAtLevel=1"), settings);
    }

    public static Service prepare(List<String> jvmFlags, String... settings) throws IOException {
        return new Service(jvmFlags, List.of(settings));
    }

    /** Adds or replaces a setting, such as {@code sortie.memory}, from the next start on. */
    public Service with(String setting, Object value) {
        command.removeIf(argument -> argument.startsWith("--" + setting + "="));
        command.add("--" + setting + "=" + value);
        return this;
    }

    /** Gives it the volume store {@code lake}, which every caller may read and write. */
    public Service withLake() throws IOException {
        return with("sortie.stores.lake.url", Files.createDirectories(lake()).toUri())
                .with("sortie.stores.lake.readers", "*")
                .with("sortie.stores.lake.writers", "*");
    }

    /** The directory of the store {@code lake}. */
    public Path lake() {
        return home.resolve("lake");
    }

    public Service withVariable(String name, String value) {
        environment.put(name, value);
        return this;
    }

    public Service withoutVariable(String name) {
        environment.remove(name);
        return this;
    }

    /** Starts the service through a wrapper command, such as {@code unshare}, which must exec its remaining arguments. */
    public Service under(List<String> launcher) {
        command.addAll(0, launcher);
        return this;
    }

    /** Listens on another address than loopback, which is only safe in a private network namespace. */
    public Service listeningOn(String address) {
        host = address;
        client = new Client(uri(""));
        return with("server.address", address).with("sortie.allow-anonymous", true);
    }

    public Service withManagementPort() {
        probePort = Ports.reserve();
        command.add("--management.server.port=" + probePort);
        return this;
    }

    /** Where probes and metrics are served. */
    public URI managementUri(String target) {
        return URI.create("http://" + host + ":" + probePort + target);
    }

    /** Starts a service with settings such as {@code --sortie.memory=16MB}, and waits until it is ready. */
    public static Service start(List<String> jvmFlags, String... settings) throws IOException {
        Service service = prepare(jvmFlags, settings);
        service.restart();
        return service;
    }

    /**
     * The service that test classes share, with so little memory that some tens of megabytes spill and are merged twice.
     * Tests neither stop it nor leave jobs in it, and each uses names of its own in its {@link #lake}.
     */
    public static synchronized Service shared() {
        if (shared == null) {
            try {
                Service service = prepare("--sortie.memory=16MB", "--sortie.fan-in=4", "--sortie.max-job-ttl=36h")
                        .withLake();
                service.restart();
                shared = service;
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
        awaitReady();
    }

    /** Starts the process, and does not wait for it. */
    public Process launch() throws IOException {
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().putAll(environment);
        process = builder.directory(home.toFile())
                .redirectErrorStream(true)
                .redirectOutput(
                        ProcessBuilder.Redirect.appendTo(home.resolve("log").toFile()))
                .start();
        return process;
    }

    void awaitReady() {
        awaitProbe("readiness");
    }

    /** Waits until the service answers HTTP, which it does even without a majority. */
    public void awaitLive() {
        awaitProbe("liveness");
    }

    private void awaitProbe(String probe) {
        await().atMost(Duration.ofMinutes(2)).until(() -> {
            assertThat(isRunning()).as("The service runs. Its log:%n%s", log()).isTrue();
            return passes(probe);
        });
    }

    public boolean isReady() {
        return passes("readiness");
    }

    private boolean passes(String probe) {
        try {
            HttpURLConnection call = (HttpURLConnection)
                    managementUri("/actuator/health/" + probe).toURL().openConnection(Proxy.NO_PROXY);
            call.setReadTimeout(PROBE_TIMEOUT_MILLIS);
            int status = call.getResponseCode();
            call.disconnect();
            return status == 200;
        } catch (IOException unreachable) {
            return false;
        }
    }

    public boolean isRunning() {
        return process != null && process.isAlive();
    }

    /** Sends SIGSTOP. */
    public void pause() {
        signal("STOP");
    }

    /** Sends SIGCONT. */
    public void resume() {
        signal("CONT");
    }

    private void signal(String name) {
        if (isRunning()) {
            Programs.run("sh", "-c", "kill -" + name + " " + pid());
        }
    }

    /** As {@code kill -9}. */
    public void kill() {
        if (process != null) {
            Programs.kill(process);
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
        return URI.create("http://" + host + ":" + port + target);
    }

    /** All that it has printed, over all its starts. */
    public String log() throws IOException {
        return new String(Files.readAllBytes(home.resolve("log")), UTF_8);
    }

    /** The size of its log, in bytes. */
    public long logSize() throws IOException {
        return Files.size(home.resolve("log"));
    }

    /** A range of its log, by bytes. */
    public String log(long from, long to) throws IOException {
        try (InputStream log = Files.newInputStream(home.resolve("log"))) {
            log.skipNBytes(from);
            return new String(log.readNBytes(Math.toIntExact(to - from)), UTF_8);
        }
    }

    /** The default data directory. */
    public Path data() {
        return home.resolve("sortie-data");
    }

    /** The runs and temporary files in the default data directory. */
    public List<Path> files() throws IOException {
        return filesIn(data());
    }

    public static List<Path> filesIn(Path directory) throws IOException {
        try (Stream<Path> files = Files.list(directory)) {
            return files.filter(file -> !BOOKKEEPING.contains(file.getFileName().toString()))
                    .sorted()
                    .toList();
        }
    }

    public List<Path> runs() throws IOException {
        return files().stream().filter(file -> file.toString().endsWith(".run")).toList();
    }

    /** Flips a bit in its only run, at this fraction of the file. */
    public void damageRun(double where) throws IOException {
        Path run = await().pollDelay(Duration.ZERO)
                .until(this::runs, runs -> runs.size() == 1)
                .getFirst();
        byte[] bytes = Files.readAllBytes(run);
        bytes[(int) (bytes.length * where)] ^= 1;
        Files.write(run, bytes);
    }

    /** Gives it a copy of a data directory. It must not be running. */
    public Service withDataOf(Path directory) {
        try {
            FileSystemUtils.copyRecursively(directory, data());
            return this;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Kills it, and empties its disk. */
    public void wipe() {
        kill();
        FileSystemUtils.deleteRecursively(data().toFile());
    }

    /** What it says at {@code /v1/cluster}. */
    public JsonNode cluster() {
        return client.get("/v1/cluster").expect(200).json();
    }

    /** One of the figures in {@code /v1/cluster}. */
    public long gauge(String name) {
        return cluster().at("/replicas/0").required(name).asLong();
    }

    /** Waits until the service holds no memory reservation and no file, and fails on a timeout. */
    public void awaitEmpty() {
        await().pollDelay(Duration.ZERO).atMost(Duration.ofSeconds(20)).untilAsserted(() -> {
            assertThat(gauge("memoryUsed")).as("memory in use").isZero();
            assertThat(gauge("diskUsed")).as("disk in use").isZero();
            assertThat(files()).isEmpty();
        });
    }

    public void deleteJobs() {
        for (JsonNode job : client.get("/v1/jobs?limit=1000").expect(200).json().get("jobs")) {
            client.delete("/v1/jobs/" + job.get("id").asString());
        }
    }

    /** Kills it and removes its data. Its log stays. */
    @Override
    public void close() {
        wipe();
        FileSystemUtils.deleteRecursively(lake().toFile());
    }
}
