package dev.sortie.cluster.consensus;

import dev.sortie.cluster.consensus.SimulatedReplica.Process;
import dev.sortie.engine.merge.MergeLimit;
import dev.sortie.job.catalog.Command;
import dev.sortie.job.catalog.Outcome;
import dev.sortie.job.model.Attempt;
import dev.sortie.job.model.Job;
import dev.sortie.job.model.JobName;
import dev.sortie.job.model.JobRequest;
import dev.sortie.job.model.Manifest;
import dev.sortie.job.model.SortedData;
import dev.sortie.job.request.Parameters;
import dev.sortie.record.format.Dialect;
import dev.sortie.record.format.Format;
import dev.sortie.record.format.Header;
import dev.sortie.record.format.Layout;
import dev.sortie.record.format.OnInvalid;
import dev.sortie.record.key.KeySpec;
import dev.sortie.record.key.KeyTypes;
import dev.sortie.record.key.SortKey;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Makes random calls on a few jobs through any replica, and records their histories. */
final class SimulatedCallers {
    private static final int NAMES = 4;
    private static final int PARTS = 2;
    private static final JobRequest REQUEST = JobRequest.parse(
            new Parameters(Map.of("parts", List.of(String.valueOf(PARTS)))),
            new JobRequest.Ttl(Duration.ofDays(1), Duration.ofDays(1)),
            1);
    private static final Layout LAYOUT = new Layout(
            new Dialect(Format.TEXT, Dialect.BLANKS, false, "\n", null, null, null, null),
            Header.NONE,
            List.of(new SortKey(KeySpec.WHOLE_RECORD.withType(KeyTypes.TEXT), false)),
            0,
            OnInvalid.FAIL,
            false,
            List.of());

    final List<History> histories = Stream.generate(History::new).limit(NAMES).toList();

    /** A planted fault: reads do not catch up first. */
    boolean readsStaleState;

    private final SimulatedWorld world;
    private final List<Begun> begun = new ArrayList<>();
    private final Set<String> doomed = new HashSet<>();

    private record Begun(int name, int part, Attempt attempt) {}

    SimulatedCallers(SimulatedWorld world) {
        this.world = world;
    }

    /** From now on the catalog may abandon the attempts of this process by itself. */
    void doom(String process) {
        if (doomed.add(process)) {
            begun.stream()
                    .filter(each -> each.attempt().process().equals(process))
                    .forEach(this::mayBeAbandoned);
        }
    }

    private void mayBeAbandoned(Begun each) {
        histories
                .get(each.name())
                .call("lose " + each, JobModel.end(each.part(), each.attempt().id(), false));
    }

    /** Makes one call, based on the replica's local state, however stale that is. */
    void call(Process process) {
        int name = world.random.nextInt(NAMES);
        Manifest known = process.state.read(jobs -> jobs.find(nameOf(name)));
        List<Begun> attempts =
                begun.stream().filter(each -> each.name() == name).toList();
        int choice = world.random.nextInt(10);
        if (choice < 3) {
            read(process, name);
        } else if (known == null || choice == 3) {
            Job job = Job.of(world.newId(), nameOf(name), Instant.ofEpochMilli(world.now()), REQUEST);
            write(process, name, new Command.Create(job, null, null), JobModel.create(job.uuid()));
        } else if (choice < 6 || attempts.isEmpty()) {
            begin(process, name, known.job());
        } else if (choice < 8) {
            Begun each = attempts.get(Math.max(0, attempts.size() - 1 - world.random.nextInt(3)));
            UUID id = each.attempt().id();
            boolean accept = world.random.nextInt(4) > 0;
            Command command = accept
                    ? new Command.Accept(id, LAYOUT, SortedData.NONE, new MergeLimit(2, 2), 1, null, null)
                    : Command.Abandon.lost(each.attempt());
            write(process, name, command, JobModel.end(each.part(), id, accept));
        } else {
            write(
                    process,
                    name,
                    new Command.Delete(known.job().uuid()),
                    JobModel.delete(known.job().uuid()));
        }
    }

    private void begin(Process process, int name, Job job) {
        Begun each = new Begun(name, 1 + world.random.nextInt(PARTS), new Attempt(world.newId(), process.name));
        begun.add(each);
        write(
                process,
                name,
                new Command.Begin(job.name(), job.uuid(), each.part(), each.attempt()),
                JobModel.begin(job.uuid(), each.part(), each.attempt().id()));
        if (doomed.contains(process.name)) {
            mayBeAbandoned(each);
        }
    }

    private void write(Process process, int name, Command command, UnaryOperator<JobModel> step) {
        History.Call call = histories.get(name).call(command.getClass().getSimpleName(), step);
        CompletableFuture<Outcome> outcome = process.consensus.propose(command);
        outcome.thenAccept(decided -> call.answerChanged(decided.changed()));
        world.after(world.random.nextInt(10_000), () -> outcome.cancel(false));
    }

    /** Reads all jobs. */
    CompletableFuture<?> readAll(Process process) {
        return CompletableFuture.allOf(
                IntStream.range(0, NAMES).mapToObj(name -> read(process, name)).toArray(CompletableFuture<?>[]::new));
    }

    private CompletableFuture<?> read(Process process, int name) {
        History.Call call = histories.get(name).call("Read", UnaryOperator.identity());
        return (readsStaleState ? CompletableFuture.completedFuture(0L) : process.consensus.catchUp())
                .thenRun(() -> call.answerRead(modelOf(process.state.read(jobs -> jobs.find(nameOf(name))))));
    }

    private static JobModel modelOf(Manifest manifest) {
        if (manifest == null) {
            return JobModel.ABSENT;
        }
        Map<Integer, UUID> attempts = new HashMap<>();
        manifest.attempts().forEach((part, attempt) -> attempts.put(part, attempt.id()));
        return new JobModel(manifest.job().uuid(), attempts, Set.copyOf(manifest.accepted()));
    }

    private static JobName nameOf(int name) {
        return new JobName("", "job-" + name);
    }
}
