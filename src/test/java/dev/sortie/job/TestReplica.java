package dev.sortie.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.cluster.Cluster;
import dev.sortie.engine.Body;
import dev.sortie.engine.Engine;
import dev.sortie.engine.EngineSettings;
import dev.sortie.engine.SortRequest;
import dev.sortie.engine.SortStats;
import dev.sortie.engine.limit.LimitSpec;
import dev.sortie.engine.result.Result;
import dev.sortie.engine.storage.Storage;
import dev.sortie.job.catalog.CatalogState;
import dev.sortie.job.execution.ExecutionSettings;
import dev.sortie.job.model.JobName;
import dev.sortie.job.model.JobRequest;
import dev.sortie.job.model.Manifest;
import dev.sortie.job.request.Parameters;
import dev.sortie.job.request.SortParameters;
import dev.sortie.job.store.Stores;
import dev.sortie.runtime.memory.MemoryBudget;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A lone replica in this process, on two directories of a faulty disk, that can be killed and started again. */
public final class TestReplica implements AutoCloseable {
    private static final EngineSettings SETTINGS = new EngineSettings(128 << 10, 1, 2, 512, 4096);

    final SyncedFiles platter = new SyncedFiles();
    FaultyDisk disk;
    Engine engine;
    Jobs jobs;
    Clock clock = Clock.systemUTC();

    private final List<Path> directories;
    private final Stores stores;
    private final ExecutionSettings execution;
    private Cluster cluster;

    /** Completes once the cluster has stopped, after a fatal error or a kill. */
    private volatile CompletableFuture<?> stopping;

    public TestReplica(Path root) throws IOException {
        this(root, Stores.NONE, ExecutionSettings.DEFAULT);
    }

    TestReplica(Path root, Stores stores, ExecutionSettings execution) throws IOException {
        this.stores = stores;
        this.execution = execution;
        directories = List.of(root.resolve("a"), root.resolve("b"));
        start();
    }

    /** Recovers what is on disk. Merges that were left undone wait for {@link Jobs#start}. */
    void start() throws IOException {
        disk = new FaultyDisk(platter);
        Storage storage = new Storage(disk, directories, Long.MAX_VALUE);
        engine = new Engine(
                SETTINGS, new MemoryBudget(SETTINGS.memory(), Duration.ofMinutes(1)), storage, Long.MAX_VALUE);
        FaultyDisk own = disk;
        stopping = null;
        cluster = new Cluster(null, engine, stores, execution, clock, (_, _) -> exit(own));
        cluster.start();
        jobs = new Jobs(cluster.jobContext(), new JobRequest.Ttl(Duration.ofHours(1), Duration.ofHours(1)), null);
    }

    /** Whether the process would have exited, as it does when its catalog cannot be written. */
    synchronized boolean hasExited() {
        return stopping != null;
    }

    /** None of the process's threads gets at the disk after this. */
    void kill() throws IOException {
        exit(disk);
        jobs.close();
        stopping.join();
        engine.storage().close();
    }

    /** Ends the process that has this disk. Its calls that wait for the catalog are refused. */
    private synchronized void exit(FaultyDisk own) {
        own.cutOff();
        if (own == disk && stopping == null) {
            Cluster stopped = cluster;
            stopping = CompletableFuture.runAsync(() -> {
                try {
                    stopped.stop(Duration.ZERO);
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            });
        }
    }

    void restart() throws IOException {
        kill();
        start();
    }

    CatalogState state() {
        return cluster.jobContext().catalog().local();
    }

    /** Lines of this length, seeded by their number. */
    public static String lines(int count, int length) {
        Random random = new Random(count);
        return Stream.generate(() -> HexFormat.of().toHexDigits(random.nextLong()) + ".".repeat(length - 17) + "\n")
                .limit(count)
                .collect(Collectors.joining());
    }

    static String sorted(String lines) {
        return lines.lines().sorted().collect(Collectors.joining("\n", "", "\n"));
    }

    static JobName name(String id) {
        return new JobName("", id);
    }

    static Body body(String input) {
        byte[] bytes = input.getBytes(UTF_8);
        return new Body(new ByteArrayInputStream(bytes), bytes.length, "");
    }

    public void submit(String id, String input) throws IOException {
        jobs.submit("", id, jobs.parse(new Parameters(Map.of())), body(input));
    }

    void submitForParts(String id, int parts) throws IOException {
        jobs.submit("", id, jobs.parse(new Parameters(Map.of("parts", List.of(String.valueOf(parts))))), body(""));
    }

    public Manifest find(String id) {
        return state().read(table -> table.find(name(id)));
    }

    /** Sorts in a single call, and checks the result as {@link #read} does. */
    SortStats sort(String input) throws IOException {
        SortRequest request = SortParameters.parse(new Parameters(Map.of()));
        return engine.sort(request, body(input), (_, _, result) -> check(result, sorted(input)));
    }

    /** Fails for a wrong byte, even if a problem follows it. */
    void read(String id, String input) throws IOException {
        try (JobResult result = jobs.open(name(id), name(id).owner())) {
            check(result.merged().page(0, LimitSpec.NO_LIMIT).whole(), sorted(input));
        }
    }

    private static void check(Result result, String expected) throws IOException {
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        try {
            result.writeTo(Channels.newChannel(output)::write);
        } finally {
            assertThat(expected.startsWith(output.toString(UTF_8)))
                    .as("every byte is right")
                    .isTrue();
        }
        assertThat(output.size()).isEqualTo(expected.length());
    }

    /** Awaitility's pauses would add up over thousands of waits. */
    static void waitUntil(BooleanSupplier condition) {
        Instant deadline = Instant.now().plusSeconds(20);
        while (!condition.getAsBoolean()) {
            assertThat(Instant.now()).as("the end of a wait").isBefore(deadline);
            LockSupport.parkNanos(100_000);
        }
    }

    public List<Path> files() {
        return directories.stream()
                .flatMap(directory -> Stream.of(directory.toFile().listFiles()))
                .map(file -> file.toPath())
                .filter(file -> !file.endsWith("identity") && !file.endsWith("catalog"))
                .toList();
    }

    /** Waits until it holds no buffer, no open file and no file but those of its jobs, and has counted them right. */
    void awaitTidy() {
        waitUntil(() -> {
            cluster.jobContext().replicas().collectGarbage(List.of());
            return isTidy();
        });
    }

    private boolean isTidy() {
        return (engine.budget().used() == 0
                && disk.openFiles() == 0
                && files().stream()
                        .map(file -> file.getFileName().toString())
                        .collect(Collectors.toSet())
                        .equals(named())
                && engine.storage().used()
                        == files().stream()
                                .mapToLong(file -> file.toFile().length())
                                .sum());
    }

    private Set<String> named() {
        return state().read(table -> table.runs(_ -> true)
                .map(listed -> listed.held().run().id() + ".run")
                .collect(Collectors.toSet()));
    }

    /** Leaves the directories empty, for the next machine. */
    @Override
    public void close() throws IOException {
        kill();
        for (Path file : files()) {
            Files.delete(file);
        }
        Files.deleteIfExists(directories.getFirst().resolve("catalog"));
    }
}
