package dev.sortie.cluster.consensus;

import static java.util.Objects.requireNonNull;

import dev.sortie.cluster.consensus.LogRecord.Identity;
import io.microraft.RaftEndpoint;
import io.microraft.RaftNode;
import io.microraft.RaftNodeStatus;
import io.microraft.model.message.RaftMessage;
import io.microraft.report.RaftNodeReport;
import io.microraft.transport.Transport;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * This replica's role in the Raft group: first no cluster, then observer, then member. Only a member runs a MicroRaft
 * node. A removed member becomes an observer again, under a new id. Event loop only, unless noted.
 */
final class RaftGroup implements Transport {
    private static final Logger LOG = LoggerFactory.getLogger(RaftGroup.class);
    private static final long REOPEN_MILLIS = 5000;
    private static final int MAX_PENDING = 5000;
    private static final int APPEND_BATCH = 64;

    private final ConsensusContext context;
    private final CatalogStateMachine machine;
    private final Runnable onLeaderChange;

    /** Null while the disk is full. */
    private @Nullable RaftLogStore store;

    private volatile Identity identity;
    private volatile @Nullable RaftNode node;
    private Message.@Nullable Application application;
    private boolean closed;

    /** A step that writes to the log file. */
    private interface Write {
        void to(RaftLogStore store) throws IOException;
    }

    RaftGroup(ConsensusContext context, CatalogStateMachine machine, Runnable onLeaderChange) throws IOException {
        this.context = context;
        this.machine = machine;
        this.onLeaderChange = onLeaderChange;
        this.store = new RaftLogStore(context, context.newMember());
        this.identity = store.identity();
    }

    Member member() {
        return identity.member();
    }

    /** Thread-safe. */
    @Nullable
    Founding founding() {
        return identity.founding();
    }

    boolean isObserver() {
        return identity.founding() != null && identity.admittedAt() == null;
    }

    /** Null for an observer. Thread-safe. */
    @Nullable
    RaftNode node() {
        return node;
    }

    /** Call before {@link #start}. Founds a one-replica cluster from everything in the local log. */
    void recover() throws IOException {
        RaftLogStore open = requireNonNull(store);
        StoredState stored = StoredState.takeFrom(open);
        if (stored.snapshot().isEmpty() && stored.entries().isEmpty()) {
            throw new IOException("This replica had no vote, and so has no log to recover the cluster from");
        }
        Member member = context.newMember();
        identity = new Identity(member, new Founding(context.newId().toString(), List.of(member)), 0L);
        open.reset(identity, stored.asSnapshotFor(member));
    }

    void start() {
        if (identity.admittedAt() != null) {
            application = null;
        }
        if (store != null && identity.admittedAt() != null) {
            startNode(store);
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A failure to start is reported to the listener.
    private void startNode(RaftLogStore open) {
        StoredState stored = StoredState.takeFrom(open);
        RaftTime time = new RaftTime(context.loop());
        RaftNode started = RaftNode.newBuilder()
                .setGroupId("catalog")
                .setRestoredState(stored.forRaft())
                .setConfig(RaftTime.timeouts()
                        .setCommitCountToTakeSnapshot(context.snapshotInterval())
                        // This sizes MicroRaft's ring of entries, which must hold all those of the file.
                        .setMaxPendingLogEntryCount(
                                MAX_PENDING + stored.entries().size())
                        .setAppendEntriesRequestBatchSize(APPEND_BATCH)
                        // Replicas cut the same state into different chunks.
                        .setTransferSnapshotsFromFollowersEnabled(false)
                        .build())
                .setExecutor(time)
                .setClock(time)
                .setRandom(context.random())
                .setTransport(this)
                .setStateMachine(machine)
                .setStore(open)
                .setRaftNodeReportListener(report -> context.loop().execute(() -> onReport(report)))
                .build();
        node = started;
        started.start();
    }

    private void onReport(RaftNodeReport report) {
        if (report.getStatus() != RaftNodeStatus.TERMINATED) {
            if (report.getReason() == RaftNodeReport.RaftNodeReportReason.ROLE_CHANGE) {
                onLeaderChange.run();
            }
        } else if (report.getReason() == RaftNodeReport.RaftNodeReportReason.FATAL_FAILURE) {
            onWriteFailure(null);
        } else if (!closed) {
            LOG.info("This replica was removed from the voters. Unless it is leaving, it asks to be added anew");
            node = null;
            write(open -> open.reset(new Identity(context.newMember(), identity.founding(), null), List.of()));
        }
    }

    /** Updates this replica's role from a membership that a member reported, or that this replica just founded. */
    @SuppressWarnings("FutureReturnValueIgnored") // The termination is reported to the listener.
    void update(Founding founding, long membersIndex, List<Member> members) {
        Long admittedAt = identity.admittedAt();
        RaftNode running = node;
        if (admittedAt != null) {
            if (running != null && membersIndex > admittedAt && !members.contains(member())) {
                running.terminate();
            }
        } else if (founding.voters().contains(member())) {
            admit(new Identity(member(), founding, 0L));
        } else if (application != null && members.contains(application.member())) {
            admit(new Identity(application.member(), founding, membersIndex));
        } else {
            if (identity.founding() == null) {
                write(open -> open.setIdentity(new Identity(member(), founding, null)));
            }
            if (application == null || application.membersIndex() < membersIndex) {
                application = new Message.Application(context.newMember(), membersIndex);
            }
        }
    }

    private void admit(Identity admitted) {
        write(open -> open.setIdentity(admitted));
        start();
    }

    /** Null unless this replica is an observer. */
    Message.@Nullable Application application() {
        return application;
    }

    private void write(Write write) {
        RaftLogStore open = store;
        try {
            if (open != null) {
                write.to(open);
                identity = open.identity();
            }
        } catch (IOException e) {
            onWriteFailure(e);
        }
    }

    /** On a full disk, continues as an observer, which can still serve and delete runs. Any other failure is fatal. */
    private void onWriteFailure(@Nullable IOException cause) {
        node = null;
        closeStore();
        if (context.isDiskFull().getAsBoolean()) {
            LOG.error("The disk is too full for the catalog's log. This replica cannot vote until there is room.");
            context.loop().schedule(this::reopen, REOPEN_MILLIS);
        } else {
            context.fatal().exit("The catalog's log cannot be written", cause);
        }
    }

    private void reopen() {
        if (closed) {
            return;
        }
        try {
            store = new RaftLogStore(context, context.newMember());
            identity = store.identity();
            start();
        } catch (IOException e) {
            onWriteFailure(e);
        }
    }

    private void closeStore() {
        RaftLogStore open = store;
        store = null;
        try {
            if (open != null) {
                open.close();
            }
        } catch (IOException e) {
            LOG.warn("Could not close the catalog's log", e);
        }
    }

    void send(String replica, Message message) {
        Founding founding = founding();
        context.network()
                .send(replica, new Envelope(context.replica(), founding == null ? null : founding.cluster(), message));
    }

    @Override
    public void send(RaftEndpoint target, RaftMessage message) {
        Member to = (Member) target;
        send(to.replica(), new Message.Raft(to, message));
    }

    @Override
    public boolean isReachable(RaftEndpoint endpoint) {
        return context.network().present().contains(((Member) endpoint).replica());
    }

    static List<Member> membersOf(Collection<RaftEndpoint> endpoints) {
        return endpoints.stream().map(Member.class::cast).toList();
    }

    CompletableFuture<?> close() {
        closed = true;
        RaftNode running = node;
        CompletableFuture<?> stopped = running == null ? CompletableFuture.completedFuture(true) : running.terminate();
        return stopped.whenComplete((_, _) -> closeStore());
    }
}
