package dev.sortie.cluster.consensus;

import dev.sortie.job.catalog.CatalogState;
import dev.sortie.job.catalog.Command;
import dev.sortie.job.catalog.Outcome;
import dev.sortie.job.catalog.Proposal;
import dev.sortie.job.catalog.Registration;
import dev.sortie.job.catalog.ReplicatedLog;
import dev.sortie.runtime.error.ProblemException;
import io.microraft.QueryPolicy;
import io.microraft.RaftNode;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One replica's part in agreeing on the catalog. Thread-safe: every call is passed to the event loop. */
@SuppressWarnings("FutureReturnValueIgnored") // A request that fails is sent again by whoever made it.
public final class Consensus implements ReplicatedLog {
    private static final long TICK_MILLIS = 250;

    private final ConsensusContext context;
    private final EventLoop loop;
    private final RaftGroup group;
    private final Discovery discovery;
    private final VoterSelection voters;
    private final ObserverFeed feed;
    private final ReadIndex reads;
    private final Proposer proposer;
    private final Map<Object, CompletableFuture<?>> requests = new ConcurrentHashMap<>();
    private boolean changeNoted;
    private volatile boolean stopped;
    private volatile @Nullable String leader;
    private volatile long leaderlessSince;

    /**
     * How a replica takes part.
     *
     * @param name its address, as it was configured
     * @param size how many replicas must be there to found a cluster
     * @param replaceAfter how long a voter may be absent before an observer takes its place
     */
    public record Settings(String name, String process, int size, Duration replaceAfter) {}

    /** Opens the log file, or makes one. */
    public Consensus(ConsensusContext context, CatalogState state, Settings settings) throws IOException {
        this.context = context;
        this.loop = context.loop();
        this.leaderlessSince = loop.millis();
        CatalogStateMachine machine = new CatalogStateMachine(state, context, this::noteChange);
        this.group = new RaftGroup(context, machine, this::noteLeader);
        this.discovery = new Discovery(context, group, settings.size());
        this.voters = new VoterSelection(context, state, discovery, settings.replaceAfter());
        this.feed = new ObserverFeed(context, group, state, machine);
        this.reads = new ReadIndex(state, this::sendToLeader, context.random());
        Registration self = new Registration(context.replica(), settings.name(), settings.process(), context.newId());
        Consumer<Proposal> toLeader = proposal -> sendToLeader(new Message.Propose(proposal, group.node() == null));
        this.proposer = new Proposer(context, state, reads, toLeader, self);
    }

    @Override
    public @Nullable String clusterId() {
        Founding founding = group.founding();
        return founding == null ? null : founding.cluster();
    }

    /** Call before {@link #start}. Leaves the cluster, and founds a one-replica cluster from the local log. */
    public void recover() throws IOException {
        group.recover();
    }

    /** Starts. The result is true if the log belongs to a cluster with other voters. */
    public CompletableFuture<Boolean> start() {
        return CompletableFuture.runAsync(
                        () -> {
                            leaderlessSince = loop.millis();
                            group.start();
                            tick();
                        },
                        loop)
                // A second task, so that MicroRaft has replayed the membership changes in its log by then.
                .thenApplyAsync(
                        _ -> group.isObserver()
                                || voters().stream().anyMatch(voter -> !voter.equals(context.replica())),
                        loop);
    }

    private void tick() {
        loop.schedule(this::tick, TICK_MILLIS);
        discovery.tick();
        noteLeader();
        reads.resend();
        proposer.tick();
        RaftNode node = group.node();
        String known = leader;
        if (node != null && isLeader()) {
            voters.tick(node);
        } else if (known != null) {
            feed.fetchFrom(known);
        }
    }

    private void noteLeader() {
        String now = discovery.leader();
        if (!Objects.equals(now, leader)) {
            leaderlessSince = loop.millis();
            leader = now;
            reads.resend();
            proposer.resendAll();
        }
    }

    /** Wakes waiting callers once per batch of applied entries, in a task outside MicroRaft's call stack. */
    private void noteChange() {
        if (!changeNoted) {
            changeNoted = true;
            loop.execute(() -> {
                changeNoted = false;
                proposer.afterChange();
                reads.afterChange();
            });
        }
    }

    private void sendToLeader(Message message) {
        String known = leader;
        if (known != null) {
            send(known, message);
        }
    }

    private void send(String replica, Message message) {
        if (replica.equals(context.replica())) {
            receive(new Envelope(replica, clusterId(), message));
        } else {
            group.send(replica, message);
        }
    }

    public void receive(Envelope envelope) {
        loop.execute(() -> {
            if (discovery.admits(envelope)) {
                dispatch(envelope, envelope.from(), group.node());
            }
        });
    }

    private void dispatch(Envelope envelope, String from, @Nullable RaftNode node) {
        switch (envelope.message()) {
            case Message.Raft raft -> {
                if (node != null && raft.to().equals(group.member())) {
                    node.handle(raft.message());
                }
            }
            case Message.Propose propose -> {
                if (node != null) {
                    node.replicate(propose.proposal()).thenRun(() -> {
                        if (propose.fromObserver()) {
                            send(from, new Message.Committed());
                        }
                    });
                }
            }
            case Message.ReadRequest(long id) -> {
                if (node != null) {
                    Object query = CatalogStateMachine.READ_INDEX;
                    node.<Long>query(query, QueryPolicy.LINEARIZABLE, Optional.empty(), Optional.empty())
                            .thenAccept(index -> send(from, new Message.ReadReply(id, index.getResult())));
                }
            }
            case Message.ReadReply reply -> {
                reads.onReply(reply);
                feed.fetchFrom(from);
            }
            case Message.Hello hello -> discovery.onHello(envelope, hello);
            case Message.View view -> discovery.onView(from, view);
            case Message.Committed _ -> feed.fetchFrom(from);
            case Message.Fetch(long appliedIndex) -> feed.onFetch(from, appliedIndex);
            case Message.Entries entries -> feed.onEntries(from, entries);
            case Message.SnapshotPart part -> feed.onSnapshotPart(from, part);
        }
    }

    @Override
    public CompletableFuture<Outcome> propose(Command command) {
        return request(future -> proposer.begin(command, future));
    }

    @Override
    public CompletableFuture<Long> catchUp() {
        return request(reads::begin);
    }

    private <T> CompletableFuture<T> request(Consumer<CompletableFuture<T>> begin) {
        CompletableFuture<T> future = new CompletableFuture<>();
        Object key = new Object();
        requests.put(key, future);
        future.whenComplete((_, _) -> requests.remove(key));
        if (stopped) {
            future.completeExceptionally(ProblemException.stopping());
        }
        loop.execute(() -> begin.accept(future));
        return future;
    }

    @Override
    public Duration leaderless() {
        return leader != null ? Duration.ZERO : Duration.ofMillis(Math.max(1, loop.millis() - leaderlessSince));
    }

    @Override
    public boolean isLeader() {
        return context.replica().equals(leader);
    }

    /** Whether the catalog has registered this process. */
    public boolean hasJoined() {
        return proposer.hasJoined();
    }

    /** The replicas that vote, as far as this one knows. An observer knows of none. */
    public List<String> voters() {
        RaftNode node = group.node();
        return node == null
                ? List.of()
                : RaftGroup.membersOf(node.getEffectiveMembers().getVotingMembers()).stream()
                        // A replica that lost its log may see its own former member id while it catches up.
                        .filter(member -> member.equals(group.member())
                                || !member.replica().equals(context.replica()))
                        .map(Member::replica)
                        .toList();
    }

    /** If this replica leads, transfers leadership to one of {@code successors}, which avoids an election. */
    public CompletableFuture<?> handOver(Set<String> successors) {
        RaftNode node = group.node();
        if (node == null || !isLeader()) {
            return CompletableFuture.completedFuture(true);
        }
        return RaftGroup.membersOf(node.getCommittedMembers().getVotingMembers()).stream()
                .filter(member -> successors.contains(member.replica()))
                .findFirst()
                .<CompletableFuture<?>>map(node::transferLeadership)
                .orElseGet(() -> CompletableFuture.completedFuture(true));
    }

    /** Asks once to be taken off the catalog's replicas. Repeat it until the state shows that. No later command commits. */
    public void resign() {
        loop.execute(proposer::resign);
    }

    public CompletableFuture<?> stop() {
        stopped = true;
        requests.values().forEach(request -> request.completeExceptionally(ProblemException.stopping()));
        return CompletableFuture.supplyAsync(group::close, loop).thenCompose(closed -> closed);
    }
}
