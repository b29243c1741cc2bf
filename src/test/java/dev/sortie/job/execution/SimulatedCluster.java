package dev.sortie.job.execution;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.cluster.consensus.RaftJson;
import dev.sortie.cluster.membership.MajorityClock;
import dev.sortie.engine.Body;
import dev.sortie.engine.Engine;
import dev.sortie.engine.EngineSettings;
import dev.sortie.engine.run.Run;
import dev.sortie.engine.storage.FileKind;
import dev.sortie.engine.storage.Storage;
import dev.sortie.io.LocalDisk;
import dev.sortie.job.AgreedClock;
import dev.sortie.job.JobContext;
import dev.sortie.job.JobResult;
import dev.sortie.job.Jobs;
import dev.sortie.job.RunningAttempts;
import dev.sortie.job.catalog.Catalog;
import dev.sortie.job.catalog.CatalogState;
import dev.sortie.job.catalog.Chunk;
import dev.sortie.job.catalog.Command;
import dev.sortie.job.catalog.JobTable;
import dev.sortie.job.catalog.Outcome;
import dev.sortie.job.catalog.Proposal;
import dev.sortie.job.catalog.Registration;
import dev.sortie.job.catalog.ReplicatedLog;
import dev.sortie.job.catalog.TaskGraph;
import dev.sortie.job.catalog.TaskResult;
import dev.sortie.job.model.Attempt;
import dev.sortie.job.model.Job;
import dev.sortie.job.model.JobRequest;
import dev.sortie.job.model.Manifest;
import dev.sortie.job.model.StoredRun;
import dev.sortie.job.model.TaskId;
import dev.sortie.job.request.Parameters;
import dev.sortie.job.store.Stores;
import dev.sortie.job.task.LocalTasks;
import dev.sortie.runtime.error.ProblemException;
import dev.sortie.runtime.memory.MemoryBudget;
import dev.sortie.testing.ExpectedOutput;
import dev.sortie.testing.WatchedStore;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOConsumer;
import org.springframework.util.FileSystemUtils;

/**
 * Replicas in this process that run the real tasks against the real catalog and a volume, in an order that the test
 * chooses. The test is called between any two steps of a task, where it may kill the task, or run others meanwhile.
 */
final class SimulatedCluster implements AutoCloseable {

    private static final UUID SESSION = UUID.randomUUID();

    final Path lake;
    final CatalogState state = new CatalogState();

    /** Is called before and after each command of a task, and each call of a destination. */
    IOConsumer<String> onStep = _ -> {};

    /** The bounds that the plan task is made to report; null for its own. */
    List<Long> forcedBounds;

    /** The results that the catalog has accepted for the current job. */
    final List<TaskResult> results = new ArrayList<>();

    /** Holds a copy of every run, and so stands for the network. */
    final Engine network;

    private final Catalog catalog = new Catalog(new Log(), state, Duration.ofMinutes(1), Long.MAX_VALUE);
    private final RunningAttempts attempts = new RunningAttempts(catalog, "process");
    private final List<Engine> engines = new ArrayList<>();
    private final List<JobWorker> workers = new ArrayList<>();
    private final Jobs jobs;
    private UUID job;
    private boolean submitting;
    private boolean dying;

    /** Unwinds a task. Whatever the task tries on its way out fails too, as a killed process cleans nothing up. */
    private static final class Killed extends Error {
        private static final long serialVersionUID = 1;
    }

    SimulatedCluster(Path root, int replicas, long taskSize) throws IOException {
        this(root, replicas, taskSize, 1 << 20);
    }

    SimulatedCluster(Path root, int replicas, long taskSize, long memory) throws IOException {
        lake = root.resolve("lake");
        Stores stores = WatchedStore.lake(lake, (_, _) -> {}, (step, _) -> step(step));
        network = engine(root.resolve("network"), memory);
        for (int index = 0; index < replicas; index++) {
            Engine engine = engine(root.resolve("replica-" + index), memory);
            LocalTasks local = new LocalTasks(
                    engine, "replica-" + index, (runs, _, _, _) -> publish(engine, runs), UnaryOperator.identity());
            ExecutionSettings settings = new ExecutionSettings(1, taskSize, null);
            engines.add(engine);
            workers.add(new JobWorker(
                    new TaskContext(context(engine, stores), local, settings, () -> replicas), () -> true));
        }
        jobs = new Jobs(context(network, stores), new JobRequest.Ttl(Duration.ofHours(1), Duration.ofHours(1)), null);
        state.apply(
                1, Proposal.withoutSession(new Command.Join(new Registration("id", "name", "process", SESSION), 0)));
        apply(new Command.Open(List.of()));
    }

    private static Engine engine(Path directory, long memory) throws IOException {
        Storage storage = new Storage(new LocalDisk(), List.of(directory), Long.MAX_VALUE);
        return new Engine(
                new EngineSettings(memory, 1, 3, 512, 32 << 10),
                new MemoryBudget(1 << 30, Duration.ofMinutes(1)),
                storage,
                Long.MAX_VALUE);
    }

    private JobContext context(Engine engine, Stores stores) {
        AgreedClock clock = new MajorityClock(Clock.systemUTC(), List::of, () -> 1);
        return new JobContext(engine, catalog, new SimulatedReplicas(network), attempts, clock, stores);
    }

    private List<StoredRun> publish(Engine sorter, List<Run> runs) {
        for (Run run : runs) {
            try (Storage.FileWriter copy = network.storage().create(FileKind.RUN, run.id())) {
                copy.write(ByteBuffer.wrap(sorter.storage().readWhole(FileKind.RUN, run.id())));
            }
        }
        return runs.stream()
                .map(run -> new StoredRun(run, List.of(sorter.storage().id())))
                .toList();
    }

    /** Removes the job before with its runs and all in {@code lake/out}, and submits a new one. */
    void submit(String query) throws IOException {
        if (job != null) {
            apply(new Command.Delete(job));
        }
        deleteRuns(run -> state.read(table -> table.run(run) == null));
        FileSystemUtils.deleteRecursively(lake.resolve("out"));
        Files.createDirectory(lake.resolve("out"));
        results.clear();
        submitting = true;
        try {
            Parameters parameters = new Parameters(ExpectedOutput.parse(query));
            JobRequest request = jobs.parse(parameters);
            parameters.refuseOthers();
            job = jobs.submit("", null, request, new Body(InputStream.nullInputStream(), 0, ""))
                    .job()
                    .manifest()
                    .job()
                    .uuid();
        } finally {
            submitting = false;
        }
        apply(new Command.StartJob(job));
    }

    /** Keeps the job from being removed by the next {@link #submit}, and returns it. */
    Job keep() {
        Job kept = manifest().job();
        job = null;
        return kept;
    }

    /** Downloads a job's result. */
    String result(Job of) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (JobResult result = jobs.open(of.name(), of.name().owner())) {
            result.whole().whole().writeTo(Channels.newChannel(bytes)::write);
        }
        return bytes.toString(UTF_8);
    }

    UUID job() {
        return job;
    }

    /** The job, or null if it is gone. */
    Manifest manifest() {
        return state.read(table -> table.find(job));
    }

    /** Runs tasks until none is left, each on a random replica, and returns the job. */
    Manifest finish(Random random) {
        for (int tasks = 0; runAny(random); tasks++) {
            assertThat(tasks).as("the tasks of a job that does not end").isLessThan(100_000);
        }
        return manifest();
    }

    /** Runs one of the tasks that can begin, and returns whether there was any. */
    boolean runAny(Random random) {
        int first = random.nextInt(workers.size());
        for (int offset = 0; offset < workers.size(); offset++) {
            int replica = (first + offset) % workers.size();
            List<TaskId> ready = readyFor(replica);
            if (!ready.isEmpty()) {
                run(replica, random.nextBoolean() ? ready.getLast() : ready.get(random.nextInt(ready.size())));
                return true;
            }
        }
        return false;
    }

    List<TaskId> readyFor(int replica) {
        Manifest manifest = manifest();
        return manifest == null
                ? List.of()
                : TaskGraph.of(manifest).readyFor(engines.get(replica).storage().id());
    }

    void run(int replica, TaskId task) {
        try {
            workers.get(replica).attempt(manifest().job(), task);
        } catch (Killed | ProblemException endedWithoutResult) {
            dying = false;
            abandon(attempt -> !attempts.progress().containsKey(attempt.id()));
        }
    }

    /** For {@link #onStep}: ends the task that is running. */
    void kill() {
        dying = true;
        throw new Killed();
    }

    /** Gives attempts up, as the leader does with those of a replica that is silent. */
    void abandon(Predicate<Attempt> isLost) {
        state.read(JobTable::attempts).stream()
                .map(JobTable.OpenAttempt::attempt)
                .filter(isLost)
                .forEach(attempt -> apply(Command.Abandon.lost(attempt)));
    }

    /** Has the catalog drop the runs of a replica, and deletes them if it does. */
    void loseRunsOf(int replica, boolean damaged) {
        Manifest manifest = manifest();
        List<UUID> lost = manifest == null
                ? List.of()
                : TaskGraph.of(manifest)
                        .runsSortedBy(engines.get(replica).storage().id())
                        .stream()
                        .map(Run::id)
                        .toList();
        if (apply(new Command.DropRuns(job, lost, damaged)).changed()) {
            deleteRuns(lost::contains);
        }
    }

    private void deleteRuns(Predicate<UUID> chosen) {
        Stream.concat(engines.stream(), Stream.of(network))
                .map(Engine::storage)
                .forEach(storage -> storage.list(FileKind.RUN).stream()
                        .filter(chosen)
                        .forEach(run -> storage.delete(FileKind.RUN, run)));
    }

    /** Replaces the catalog with what a replica would read from its snapshot. */
    void restoreSnapshot() {
        List<Chunk> chunks = new ArrayList<>(state.snapshot().stream()
                .map(chunk -> reread(chunk, Chunk.class))
                .toList());
        Chunk.Head head = chunks.getFirst().head();
        chunks.set(
                0,
                new Chunk(
                        new Chunk.Head(
                                head.appliedIndex() + 1, head.replicasVersion(), head.sessions(), head.imported()),
                        List.of()));
        state.restore(chunks);
    }

    private static <T> T reread(T value, Class<T> type) {
        return RaftJson.MAPPER.readValue(RaftJson.MAPPER.writeValueAsBytes(value), type);
    }

    synchronized Outcome apply(Command command) {
        long index = state.appliedIndex() + 1;
        state.apply(index, reread(new Proposal(SESSION, index, index, command), Proposal.class));
        Outcome outcome = state.session(SESSION).outcomes().get(index);
        if (command instanceof Command.FinishTask finish && outcome.refusal() == null) {
            results.add(finish.result());
        }
        return outcome;
    }

    private void step(String name) {
        if (dying) {
            kill();
        }
        if (!submitting) {
            onStep.asConsumer().accept(name);
        }
    }

    private Command withForcedBounds(Command command) {
        return forcedBounds != null && command instanceof Command.FinishTask(UUID attempt, TaskResult.Planned plan)
                ? new Command.FinishTask(
                        attempt, new TaskResult.Planned(plan.layout(), plan.files(), forcedBounds, plan.plan()))
                : command;
    }

    private final class Log implements ReplicatedLog {
        @Override
        public CompletableFuture<Outcome> propose(Command command) {
            String name = command.getClass().getSimpleName()
                    + (command instanceof Command.BeginTask begin
                            ? " " + begin.task().kind()
                            : "");
            step("before " + name);
            Outcome outcome = apply(withForcedBounds(command));
            step("after " + name);
            return CompletableFuture.completedFuture(outcome);
        }

        @Override
        public CompletableFuture<Long> catchUp() {
            return CompletableFuture.completedFuture(state.appliedIndex());
        }

        @Override
        public Duration leaderless() {
            return Duration.ZERO;
        }

        @Override
        public boolean isLeader() {
            return true;
        }

        @Override
        public String clusterId() {
            return "cluster";
        }
    }

    @Override
    public void close() throws IOException {
        jobs.close();
        network.storage().close();
        IOConsumer.forEach(engines, engine -> engine.storage().close());
    }
}
