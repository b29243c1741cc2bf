package dev.sortie.job;

import dev.sortie.engine.Engine;
import dev.sortie.engine.ExternalSort;
import dev.sortie.engine.Input;
import dev.sortie.engine.Spill;
import dev.sortie.engine.Tally;
import dev.sortie.memory.Lease;
import dev.sortie.memory.MemoryBudget;
import dev.sortie.merge.SortedRuns;
import dev.sortie.store.FileKind;
import dev.sortie.store.Run;
import dev.sortie.store.Storage;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.LongConsumer;
import java.util.stream.Collectors;

/** This replica's own part in jobs. Without a cluster, it is all the replicas there are. */
public final class LoneReplica implements Replicas {
    private final Engine engine;
    private final String name;
    private final String process = UUID.randomUUID().toString();

    public LoneReplica(Engine engine, String name) {
        this.engine = engine;
        this.name = name;
    }

    @Override
    public int size() {
        return 1;
    }

    @Override
    public int inReach() {
        return 1;
    }

    @Override
    public List<ReplicaStatus> list() {
        MemoryBudget budget = engine.budget();
        Storage storage = engine.storage();
        return List.of(new ReplicaStatus(name, budget.used(), budget.total(), storage.used(), storage.quota()));
    }

    @Override
    public long runsShortOfCopies() {
        return 0;
    }

    @Override
    public String process() {
        return process;
    }

    @Override
    public boolean isAlive(String other) {
        return process.equals(other);
    }

    @Override
    public Contents sort(Input input, Job job, int part, Progress progress) throws IOException {
        return sortHere(input, job, part, progress::report);
    }

    public Contents sortHere(Input input, Job job, int part, LongConsumer progress) throws IOException {
        job.checkKeyEncoding();
        try (ExternalSort sort = new ExternalSort(engine, input, job.selection(), progress)) {
            Tally tally = sort.read(part);
            return keep(sort.toRuns(), tally, Map.of(name, tally.records()));
        }
    }

    @Override
    public boolean exceedsFanIn(List<HeldRun> runs) {
        return engine.exceedsFanIn(HeldRun.runsOf(runs));
    }

    @Override
    public Contents reduce(List<HeldRun> runs, Job job, Progress progress) throws IOException {
        return reduceHere(runs, job, () -> progress.report(0));
    }

    /** The runs that it leaves as they are keep their holders. */
    public Contents reduceHere(List<HeldRun> runs, Job job, Runnable checkpoint) throws IOException {
        try (Lease lease = engine.budget().admit(engine.settings().floor(-1));
                Spill spill = new Spill(engine, lease, job.selection(), checkpoint)) {
            spill.borrow(HeldRun.runsOf(runs));
            spill.reduce();
            Contents reduced = keep(spill, Tally.NONE, Map.of());
            Map<Run, HeldRun> before = runs.stream().collect(Collectors.toMap(HeldRun::run, held -> held));
            return reduced.withRuns(reduced.runs().stream()
                    .map(held -> before.getOrDefault(held.run(), held))
                    .toList());
        }
    }

    private Contents keep(Spill spill, Tally tally, Map<String, Long> shares) {
        engine.storage().sync(FileKind.RUN, spill.runs().stream().map(Run::id).toList());
        List<HeldRun> runs = spill.handOver().stream()
                .map(run -> new HeldRun(run, List.of(engine.storage().id())))
                .toList();
        return new Contents(runs, 0, tally, spill.stats(), shares);
    }

    @Override
    public SortedRuns open(List<HeldRun> runs) {
        return engine.open(HeldRun.runsOf(runs));
    }

    @Override
    public void delete(List<HeldRun> runs) {
        runs.forEach(held -> engine.storage().delete(FileKind.RUN, held.run().id()));
    }
}
