package dev.sortie.cluster.repair;

import dev.sortie.cluster.membership.PeerHealth;
import dev.sortie.cluster.membership.PeerMonitor;
import dev.sortie.cluster.peer.Endpoint;
import dev.sortie.cluster.peer.Peer;
import dev.sortie.cluster.peer.PeerClient;
import dev.sortie.cluster.peer.PeerServer;
import dev.sortie.engine.run.Run;
import dev.sortie.job.model.Claim;
import dev.sortie.job.model.StoredRun;
import dev.sortie.job.task.RunPublisher;
import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.ErrorKind;
import dev.sortie.runtime.error.ProblemException;
import dev.sortie.runtime.metrics.Metrics;
import dev.sortie.runtime.metrics.Phase;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;

/** Copies each new run to the next replicas, in name order, that have room. Thread-safe. */
public record RunReplicator(
        PeerMonitor peers, PeerClient client, RunTransfer transfer, RunCollector collector, Metrics metrics)
        implements RunPublisher {
    private static final Endpoint<CopyRequest, Boolean> COPY =
            new Endpoint<>("/v1/copy", CopyRequest.class, Boolean.class);

    /** Asks a replica to fetch a run from the caller. */
    record CopyRequest(Run run, Claim claim) {}

    public void serveOn(PeerServer server) {
        server.stream(COPY, (caller, request, response) -> {
            takeCopy(peers.caller(caller), request);
            response.message(true);
        });
    }

    private void takeCopy(Peer holder, CopyRequest request) {
        peers.checkSameCluster(request.claim());
        transfer.storage().quota().checkCallerRoom(request.run().fileSize());
        CompletableFuture<Boolean> fetched = new CompletableFuture<>();
        collector.holdUntil(request.run().id(), fetched);
        try {
            transfer.fetch(holder, request.run(), PeerClient.Wait.UNTIL_LOST);
            collector.claim(request.run().id(), request.claim());
        } finally {
            fetched.complete(true);
        }
    }

    @Override
    public List<StoredRun> publish(List<Run> runs, int copies, Claim claim, Runnable checkpoint) {
        runs.forEach(run -> collector.claim(run.id(), claim));
        List<StoredRun> held = new ArrayList<>();
        for (Run run : runs) {
            List<String> holders = new ArrayList<>(List.of(peers.self().replica()));
            if (copies > 1) {
                checkpoint.run();
                try (Metrics.Timer _ = metrics.time(Phase.COPY)) {
                    holders.addAll(replicate(new CopyRequest(run, claim), copies));
                }
            }
            held.add(new StoredRun(run, List.copyOf(holders)));
        }
        return held;
    }

    /** The first pass tries healthy replicas, and skips one that stalls. The second waits for each that is not leaving. */
    private Set<String> replicate(CopyRequest request, int copies) {
        Set<String> holders = new LinkedHashSet<>();
        Set<String> full = new TreeSet<>();
        ProblemException overQuota = null;
        for (PeerClient.Wait wait : List.of(PeerClient.Wait.WHILE_RESPONSIVE, PeerClient.Wait.UNTIL_LOST)) {
            for (PeerHealth target : peers.reachable()) {
                Peer peer = target.peer();
                boolean healthy = target.isPreferred() && target.status().room() >= request.run.fileSize();
                boolean eligible = healthy
                        || (wait == PeerClient.Wait.UNTIL_LOST
                                && !target.status().leaving());
                if (!eligible || holders.contains(peer.replica()) || full.contains(peer.name())) {
                    continue;
                }
                try {
                    client.call(peer, COPY, request, wait);
                    holders.add(peer.replica());
                } catch (ProblemException e) {
                    if (e.kind() == ErrorKind.DISK_FULL) {
                        full.add(peer.name());
                        overQuota = e.problem().code() == ErrorCode.QUOTA_EXCEEDED ? e : overQuota;
                    }
                }
                if (1 + holders.size() == copies) {
                    return holders;
                }
            }
        }
        if (1 + holders.size() + full.size() < copies) {
            throw tooFewReplicas(copies, 1 + holders.size());
        }
        throw overQuota != null ? overQuota : noRoomOn(full);
    }

    public static ProblemException noRoomOn(Collection<String> names) {
        return ErrorCode.DISK_FULL.because("The disk or its quota is full on " + String.join(", ", names)
                + ". Jobs must be deleted or expire, or the service needs a larger disk-quota or another replica.");
    }

    public static ProblemException tooFewReplicas(int copies, int available) {
        return ErrorCode.UNAVAILABLE.because("The job is to be kept on " + copies + " replicas, but only " + available
                + " can take it, as others were lost. Try again shortly, or ask for fewer copies.");
    }
}
