package dev.sortie.cluster;

import dev.sortie.cluster.consensus.Consensus;
import dev.sortie.cluster.consensus.Envelope;
import dev.sortie.cluster.consensus.Network;
import dev.sortie.cluster.consensus.RaftJson;
import dev.sortie.cluster.membership.PeerMonitor;
import dev.sortie.cluster.peer.Endpoint;
import dev.sortie.cluster.peer.Peer;
import dev.sortie.cluster.peer.PeerClient;
import dev.sortie.cluster.peer.PeerServer;
import dev.sortie.runtime.error.ProblemException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** Carries the messages of the replicated log over the peer port, with a queue and a thread for each replica. Thread-safe. */
final class ConsensusTransport implements Network {
    private static final Endpoint<Envelope[], Boolean> MESSAGES =
            new Endpoint<>("/v1/raft", Envelope[].class, Boolean.class, RaftJson.MAPPER);
    private static final int BATCH = 32;
    private static final int MAX_QUEUED_MESSAGES = 10_000;

    /** A sender thread ends when it has had no message for this long. */
    private static final Duration MAX_IDLE = Duration.ofSeconds(30);

    private final PeerMonitor peers;
    private final PeerClient client;
    private final Map<String, BlockingQueue<Envelope>> queues = new ConcurrentHashMap<>();

    ConsensusTransport(PeerMonitor peers, PeerClient client) {
        this.peers = peers;
        this.client = client;
    }

    /** Accepts messages from only one process per replica, so that a clone cannot vote beside its original. */
    void serveOn(PeerServer server, Consensus consensus) {
        server.answer(MESSAGES, (caller, envelopes) -> {
            for (Envelope envelope : envelopes) {
                if (peers.reachable(envelope.from())
                        .filter(sender -> sender.peer().process().equals(caller))
                        .isPresent()) {
                    consensus.receive(envelope);
                }
            }
            return true;
        });
    }

    @Override
    public void send(String replica, Envelope envelope) {
        queues.compute(replica, (_, existing) -> {
            BlockingQueue<Envelope> queue = existing != null ? existing : startSender(replica);
            // Raft sends again what is dropped.
            boolean _ = queue.offer(envelope);
            return queue;
        });
    }

    private BlockingQueue<Envelope> startSender(String replica) {
        BlockingQueue<Envelope> queue = new LinkedBlockingQueue<>(MAX_QUEUED_MESSAGES);
        Thread.ofPlatform().name("sortie-raft-sender").daemon().start(() -> {
            try {
                for (Envelope first; (first = queue.poll(MAX_IDLE.toMillis(), TimeUnit.MILLISECONDS)) != null; ) {
                    List<Envelope> batch = new ArrayList<>(List.of(first));
                    queue.drainTo(batch, BATCH - 1);
                    deliver(replica, batch, queue);
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            } finally {
                queues.remove(replica);
            }
        });
        return queue;
    }

    private void deliver(String replica, List<Envelope> batch, Queue<Envelope> queue) {
        try {
            Peer peer = peers.reachable(replica).orElseThrow(PeerClient::lost).peer();
            client.call(peer, MESSAGES, batch.toArray(Envelope[]::new), PeerClient.Wait.WHILE_RESPONSIVE);
        } catch (ProblemException e) {
            queue.clear();
        }
    }

    @Override
    public Set<String> present() {
        return peers.presentIds();
    }

    @Override
    public Set<String> leaving() {
        return peers.leavingIds();
    }
}
