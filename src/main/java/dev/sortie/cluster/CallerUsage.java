package dev.sortie.cluster;

import dev.sortie.cluster.peer.Endpoint;
import dev.sortie.cluster.peer.PeerServer;
import dev.sortie.engine.Engine;
import dev.sortie.runtime.caller.CallerCounts;
import dev.sortie.runtime.thread.RequestContext;

/** What the {@linkplain RequestContext#caller current caller} uses of the replicas that respond. Thread-safe. */
public final class CallerUsage {
    private static final Endpoint<Boolean, Usage> USAGE = new Endpoint<>("/v1/usage", Boolean.class, Usage.class);

    private final Engine engine;
    private final ClusterReplicas replicas;
    private final CallerCounts requests = new CallerCounts();

    /** Disk and memory are in bytes. {@code requests} are those under way. */
    public record Usage(long disk, long memory, long requests) {
        Usage plus(Usage other) {
            return new Usage(disk + other.disk, memory + other.memory, requests + other.requests);
        }
    }

    CallerUsage(Engine engine, ClusterReplicas replicas, PeerServer server) {
        this.engine = engine;
        this.replicas = replicas;
        server.answer(USAGE, (_, _) -> here());
    }

    /** The requests under way on this replica, which the server counts. */
    public CallerCounts requests() {
        return requests;
    }

    public Usage everywhere() {
        return here().plus(elsewhere());
    }

    Usage elsewhere() {
        return replicas.askBriefly(_ -> true, USAGE, true).stream().reduce(new Usage(0, 0, 0), Usage::plus);
    }

    private Usage here() {
        String caller = RequestContext.caller();
        return new Usage(
                engine.storage().quota().usedBy(caller),
                engine.budget().usedByCaller().getOrDefault(caller, 0L),
                requests.get(caller));
    }
}
