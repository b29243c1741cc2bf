package dev.sortie.cluster.consensus;

import dev.sortie.job.catalog.CatalogState;
import dev.sortie.job.catalog.Chunk;
import dev.sortie.job.catalog.Proposal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Keeps observers up to date. MicroRaft allows only two non-voting members, so replicas beyond the voters stay outside
 * the Raft group. They fetch committed entries from the leader, and store nothing. Event loop only.
 */
final class ObserverFeed {
    private static final int BATCH = 64;

    /** The minimum time between snapshots to one observer, which keeps asking while the first is in transit. */
    private static final long SNAPSHOT_PAUSE_MILLIS = 10_000;

    private final ConsensusContext context;
    private final RaftGroup group;
    private final CatalogState state;
    private final CatalogStateMachine machine;
    private final Map<String, Long> snapshotSentAt = new HashMap<>();
    private final SortedMap<Integer, Chunk> parts = new TreeMap<>();
    private long transfer;

    ObserverFeed(ConsensusContext context, RaftGroup group, CatalogState state, CatalogStateMachine machine) {
        this.context = context;
        this.group = group;
        this.state = state;
        this.machine = machine;
    }

    /** Asks for what follows this replica's state, if it is an observer. */
    void fetchFrom(String replica) {
        if (group.node() == null) {
            group.send(replica, new Message.Fetch(state.appliedIndex()));
        }
    }

    void onFetch(String observer, long appliedIndex) {
        SortedMap<Long, Proposal> following = machine.after(appliedIndex);
        if (following == null) {
            sendSnapshot(observer);
        } else if (!following.isEmpty()) {
            SortedMap<Long, Proposal> batch = new TreeMap<>();
            following.entrySet().stream().limit(BATCH).forEach(entry -> batch.put(entry.getKey(), entry.getValue()));
            group.send(observer, new Message.Entries(appliedIndex, batch));
        }
    }

    private void sendSnapshot(String observer) {
        long now = context.loop().millis();
        snapshotSentAt.values().removeIf(time -> now - time > SNAPSHOT_PAUSE_MILLIS);
        if (snapshotSentAt.putIfAbsent(observer, now) == null) {
            List<Chunk> chunks = state.snapshot();
            long id = context.random().nextLong();
            for (int number = 0; number < chunks.size(); number++) {
                group.send(observer, new Message.SnapshotPart(id, number, chunks.size(), chunks.get(number)));
            }
        }
    }

    void onEntries(String from, Message.Entries message) {
        long before = state.appliedIndex();
        if (message.after() <= before) {
            message.entries().forEach(machine::apply);
        }
        if (state.appliedIndex() > before && message.entries().size() == BATCH) {
            fetchFrom(from);
        }
    }

    void onSnapshotPart(String from, Message.SnapshotPart part) {
        if (part.transfer() != transfer) {
            transfer = part.transfer();
            parts.clear();
        }
        parts.put(part.number(), part.chunk());
        if (parts.size() == part.count()) {
            machine.restore(List.copyOf(parts.values()));
            parts.clear();
            fetchFrom(from);
        }
    }
}
