package dev.sortie.cluster;

import dev.sortie.engine.Engine;
import dev.sortie.job.HeldRun;
import dev.sortie.job.LoneReplica;
import dev.sortie.job.ReplicaStatus;
import dev.sortie.link.Call;
import dev.sortie.link.Node;
import dev.sortie.link.Peer;
import dev.sortie.link.Pipe;
import dev.sortie.store.FileKind;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/** This replica as the others' calls find it: its engine, its runs, and whether it takes new work. Thread-safe. */
final class Worker {
    final Node node;
    final Engine engine;
    final LoneReplica local;

    /** The runs that are no longer a sort's own, each with the attempt that may yet commit it. All are whole. */
    final Map<UUID, UUID> kept = new ConcurrentHashMap<>();

    volatile boolean draining;

    /** A replica's memory and disk, and whether it is about to leave. */
    record State(ReplicaStatus status, boolean draining) implements Serializable {}

    /** Asks for the {@link State}. */
    record Report() implements Call<Worker, State> {
        @Override
        public State serve(Worker worker) {
            return new State(worker.local.list().getFirst(), worker.draining);
        }
    }

    /** Removes whichever of these runs the replica has. */
    record Delete(List<HeldRun> runs) implements Call<Worker, Boolean> {
        @Override
        public Boolean serve(Worker worker) {
            runs.forEach(held -> worker.delete(held.run().id()));
            return true;
        }
    }

    Worker(Node node, Engine engine, LoneReplica local) {
        this.node = node;
        this.engine = engine;
        this.local = local;
    }

    /** The replicas that take new work, in the order of their names from this one on, which is among them regardless. */
    List<Peer> available() {
        Map<Peer, State> states = node.askAll(Worker.class, new Report());
        Peer self = node.self();
        List<Peer> ring = new ArrayList<>(node.connectable().stream()
                .filter(peer -> peer.isSelf()
                        || (states.containsKey(peer) && !states.get(peer).draining()))
                .sorted(Comparator.comparing(Peer::name))
                .toList());
        if (!ring.contains(self)) {
            return List.of(self);
        }
        Collections.rotate(ring, -ring.indexOf(self));
        return ring;
    }

    /** A pipe for about so many bytes. All pipes of a request together take a small part of the budget. */
    Pipe pipe(Peer writer, Peer reader, long bytes) {
        return Pipe.between(writer, reader, Math.min(bytes, engine.settings().memory() / 32 / node.size()));
    }

    void delete(UUID run) {
        engine.storage().delete(FileKind.RUN, run);
        kept.remove(run);
    }
}
