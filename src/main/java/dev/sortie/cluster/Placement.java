package dev.sortie.cluster;

import static java.util.Objects.requireNonNull;

import dev.sortie.job.HeldRun;
import dev.sortie.link.Call;
import dev.sortie.link.Node;
import dev.sortie.link.Peer;
import dev.sortie.problem.Category;
import dev.sortie.problem.ProblemException;
import dev.sortie.store.FileKind;
import dev.sortie.store.Run;
import dev.sortie.store.Slice;
import java.io.Serializable;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;

/** Which replica each of some runs is read from. */
record Placement(Map<Run, Peer> readers) {
    /** Which of these runs a replica has on its disk. */
    record Holds(List<UUID> runs) implements Call<Worker, Held> {
        @Override
        public Held serve(Worker worker) {
            return new Held(
                    runs.stream()
                            .filter(id -> worker.engine.storage().has(FileKind.RUN, id) && worker.kept.containsKey(id))
                            .toList(),
                    worker.draining);
        }
    }

    /** The answer to {@link Holds}. */
    record Held(List<UUID> runs, boolean draining) implements Serializable {}

    /**
     * Asks who has the runs now. Each is read where it was sorted, which spreads the work evenly, unless that replica is
     * gone, leaving or under suspicion. A small job is read here if it can be.
     */
    static Placement find(Node node, List<HeldRun> runs, Set<String> suspects) {
        Map<Peer, Held> answers = node.askAll(
                Worker.class,
                new Holds(runs.stream().map(held -> held.run().id()).toList()));
        List<Peer> connectable = node.connectable();
        boolean canConnect = connectable.contains(node.self());
        answers.keySet().removeIf(peer -> !peer.isSelf() && !(canConnect && connectable.contains(peer)));
        Map<Peer, Set<UUID>> holdings = new HashMap<>();
        answers.forEach((peer, held) -> holdings.put(peer, new HashSet<>(held.runs())));
        Map<Run, Peer> readers = new HashMap<>();
        for (HeldRun held : runs) {
            Comparator<Peer> preference = Comparator.<Peer, Boolean>comparing(peer -> suspects.contains(peer.storage()))
                    .thenComparing(peer ->
                            !peer.isSelf() && requireNonNull(answers.get(peer)).draining())
                    .thenComparing(peer -> !(peer.isSelf() && runs.size() == 1))
                    .thenComparing(peer -> held.holders().indexOf(peer.storage()), Integer::compareUnsigned);
            readers.put(
                    held.run(),
                    holdings.entrySet().stream()
                            .filter(holding ->
                                    holding.getValue().contains(held.run().id()))
                            .map(Map.Entry::getKey)
                            .min(preference)
                            .orElseThrow(Placement::unreachable));
        }
        return new Placement(readers);
    }

    private static ProblemException unreachable() {
        return Category.UNAVAILABLE.because(
                "Part of this job is held only by replicas that cannot be reached. Try again when they are back.");
    }

    Peer of(Run run) {
        return requireNonNull(readers.get(run));
    }

    Map<Peer, List<Slice>> share(List<Slice> slices) {
        return slices.stream()
                .filter(slice -> slice.extent().records() > 0)
                .collect(Collectors.groupingBy(slice -> of(slice.run())));
    }
}
