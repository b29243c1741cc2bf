package dev.sortie.cluster;

import dev.sortie.engine.Input;
import dev.sortie.job.Contents;
import dev.sortie.job.HeldRun;
import dev.sortie.job.Job;
import dev.sortie.job.Manifest;
import dev.sortie.job.ManifestFiles;
import dev.sortie.job.ReplicaStatus;
import dev.sortie.job.Replicas;
import dev.sortie.link.Call;
import dev.sortie.link.Node;
import dev.sortie.merge.SortedRuns;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;

/** The replicas of a cluster, as jobs use them. */
final class SpreadReplicas implements Replicas {
    private final Worker worker;
    private final Node node;
    private final Ledger ledger;

    /** Has a replica bring the runs that it sorted down to its fan-in. */
    @SuppressWarnings("ArrayRecordComponent")
    record Reduce(List<HeldRun> runs, byte[] manifest, UUID attempt) implements Call<Worker, Contents> {
        @Override
        public Contents serve(Worker worker) throws IOException {
            Job job = ManifestFiles.decode(manifest).job();
            Contents reduced = worker.local.reduceHere(runs, job, () -> {});
            List<HeldRun> fresh =
                    reduced.runs().stream().filter(held -> !runs.contains(held)).toList();
            return Copies.spread(
                    worker, reduced, HeldRun.runsOf(fresh), job.request().copies(), attempt);
        }

        @Override
        public boolean isWork() {
            return true;
        }
    }

    SpreadReplicas(Worker worker, Ledger ledger) {
        this.ledger = ledger;
        this.worker = worker;
        this.node = worker.node;
    }

    @Override
    public int size() {
        return node.size();
    }

    @Override
    public int inReach() {
        return node.peers().size();
    }

    @Override
    public List<ReplicaStatus> list() {
        return node.askAll(Worker.class, new Worker.Report()).values().stream()
                .map(Worker.State::status)
                .sorted(Comparator.comparing(ReplicaStatus::name))
                .toList();
    }

    @Override
    public long runsShortOfCopies() {
        return Custodian.runsShortOfCopies(node, ledger);
    }

    @Override
    public String process() {
        return worker.local.process();
    }

    @Override
    public boolean isAlive(String process) {
        return node.peers().stream().anyMatch(peer -> peer.process().equals(process));
    }

    @Override
    public Contents sort(Input input, Job job, int part, Progress progress) throws IOException {
        return new Dealer(worker, input, job, part, progress).sort(progress.attemptId());
    }

    @Override
    public boolean exceedsFanIn(List<HeldRun> runs) {
        return runs.stream()
                .collect(Collectors.groupingBy(held -> held.holders().getFirst()))
                .values()
                .stream()
                .anyMatch(worker.local::exceedsFanIn);
    }

    @Override
    public Contents reduce(List<HeldRun> runs, Job job, Progress progress) {
        Placement placement = Placement.find(node, runs, Set.of());
        byte[] manifest = ManifestFiles.encode(Manifest.of(job));
        List<CompletableFuture<Contents>> calls = new ArrayList<>();
        runs.stream()
                .collect(Collectors.groupingBy(held -> placement.of(held.run())))
                .forEach((peer, share) ->
                        calls.add(node.start(peer, Worker.class, new Reduce(share, manifest, progress.attemptId()))));
        return calls.stream().map(Node::await).reduce(Contents.NONE, Contents::plus);
    }

    @Override
    public SortedRuns open(List<HeldRun> runs) {
        return new SpreadRuns(worker, runs);
    }

    @Override
    public void delete(List<HeldRun> runs) {
        if (!runs.isEmpty()) {
            node.askAll(Worker.class, new Worker.Delete(runs));
        }
    }
}
