package dev.sortie.cluster.consensus;

import dev.sortie.job.catalog.Catalog;
import dev.sortie.job.catalog.CatalogState;
import dev.sortie.job.catalog.Command;
import dev.sortie.job.catalog.Outcome;
import dev.sortie.job.catalog.Proposal;
import dev.sortie.job.catalog.Registration;
import dev.sortie.job.catalog.Session;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/**
 * This process's session with the catalog. Event loop only, unless noted.
 *
 * <p>The session starts with a {@code Join}. Each command then gets the next sequence number, and is resent to the
 * current leader until the local state shows its outcome. The state machine ignores a number that it has seen, so a
 * command that is resent across a change of leader still takes effect only once.
 */
final class Proposer {
    private static final long RESEND_MILLIS = 1000;

    private final ConsensusContext context;
    private final CatalogState state;
    private final ReadIndex reads;
    private final Consumer<Proposal> toLeader;
    private final SortedMap<Long, Pending> pending = new TreeMap<>();
    private Registration self;
    private long nextSequence;
    private volatile boolean joined;
    private CompletableFuture<Long> readBeforeJoin = CompletableFuture.completedFuture(0L);
    private long joinVersion = -1;
    private boolean resigned;

    private static final class Pending {
        final Command command;
        final CompletableFuture<Outcome> future;
        long sentAt;

        Pending(Command command, CompletableFuture<Outcome> future) {
            this.command = command;
            this.future = future;
        }
    }

    Proposer(
            ConsensusContext context,
            CatalogState state,
            ReadIndex reads,
            Consumer<Proposal> toLeader,
            Registration self) {
        this.context = context;
        this.state = state;
        this.reads = reads;
        this.toLeader = toLeader;
        this.self = self;
    }

    /** Thread-safe. */
    boolean hasJoined() {
        return joined;
    }

    void begin(Command command, CompletableFuture<Outcome> future) {
        Pending added = new Pending(command, future);
        pending.put(nextSequence, added);
        send(nextSequence++, added);
    }

    private void send(long sequence, Pending proposal) {
        if (joined) {
            proposal.sentAt = context.loop().millis();
            toLeader.accept(new Proposal(self.session(), sequence, pending.firstKey(), proposal.command));
        }
    }

    /** Has the catalog forget this replica, which then does not join again. */
    void resign() {
        resigned = true;
        Registration registered = state.replica(self.id());
        if (registered != null) {
            toLeader.accept(Proposal.withoutSession(new Command.Forget(registered.session())));
        }
    }

    void tick() {
        resendOlderThan(RESEND_MILLIS);
    }

    void resendAll() {
        resendOlderThan(0);
    }

    private void resendOlderThan(long millis) {
        pending.values().removeIf(proposal -> proposal.future.isDone());
        pending.forEach((sequence, proposal) -> {
            if (context.loop().millis() - proposal.sentAt >= millis) {
                send(sequence, proposal);
            }
        });
        if (!joined) {
            join();
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The next tick tries again.
    private void join() {
        if (readBeforeJoin.isDone() && !resigned) {
            readBeforeJoin = new CompletableFuture<>();
            readBeforeJoin.thenRun(() -> {
                if (state.session(self.session()) == null && !joined) {
                    joinVersion = state.replicasVersion();
                    toLeader.accept(Proposal.withoutSession(new Command.Join(self, joinVersion)));
                }
            });
            reads.begin(readBeforeJoin);
        }
    }

    void afterChange() {
        Session session = state.session(self.session());
        if (session != null) {
            if (!joined) {
                joined = true;
                resendAll();
            }
            session.outcomes().forEach((sequence, outcome) -> {
                Pending decided = pending.remove(sequence);
                if (decided != null) {
                    decided.future.complete(outcome);
                }
            });
        } else if (joined) {
            onSessionEnded();
        } else if (joinVersion >= 0 && joinVersion != state.replicasVersion()) {
            // Another replica joined first.
            joinVersion = -1;
            join();
        }
    }

    private void onSessionEnded() {
        joined = false;
        List<Pending> undecided = List.copyOf(pending.values());
        pending.clear();
        undecided.forEach(proposal -> proposal.future.completeExceptionally(Catalog.attemptEnded()));
        if (state.replica(self.id()) != null) {
            context.fatal().exit("Another process with the same identity has taken this replica's place", null);
        }
        self = new Registration(self.id(), self.name(), self.process(), context.newId());
    }
}
