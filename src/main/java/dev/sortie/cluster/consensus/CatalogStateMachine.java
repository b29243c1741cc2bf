package dev.sortie.cluster.consensus;

import dev.sortie.job.catalog.CatalogState;
import dev.sortie.job.catalog.Chunk;
import dev.sortie.job.catalog.Command;
import dev.sortie.job.catalog.Proposal;
import io.microraft.statemachine.StateMachine;
import java.util.List;
import java.util.NavigableMap;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Applies committed entries to the catalog, and keeps the recent ones for observers. Event loop only. */
final class CatalogStateMachine implements StateMachine {
    /** The one query: the state's applied index. */
    static final Object READ_INDEX = "read index";

    private final CatalogState state;
    private final ConsensusContext context;
    private final Runnable afterChange;
    private final NavigableMap<Long, Proposal> recent = new TreeMap<>();

    /** {@link #recent} has all proposals after this index. */
    private long recentAfter;

    CatalogStateMachine(CatalogState state, ConsensusContext context, Runnable afterChange) {
        this.state = state;
        this.context = context;
        this.afterChange = afterChange;
    }

    @Override
    public Object runOperation(long index, Object operation) {
        if (operation instanceof Proposal proposal) {
            apply(index, proposal);
        }
        return state.appliedIndex();
    }

    void apply(long index, Proposal proposal) {
        if (index <= state.appliedIndex()) {
            return;
        }
        change(() -> state.apply(index, proposal));
        recent.put(index, proposal);
        if (recent.size() > context.snapshotInterval()) {
            recentAfter = recent.pollFirstEntry().getKey();
        }
    }

    void restore(List<Chunk> chunks) {
        change(() -> state.restore(chunks));
        recent.clear();
        recentAfter = state.appliedIndex();
    }

    /** Exits on a failure. MicroRaft would log it and continue, with a state that differs from the other replicas'. */
    private void change(Runnable change) {
        try {
            change.run();
        } catch (RuntimeException | Error e) {
            context.fatal().exit("A change to the catalog could not be applied", e);
        }
        afterChange.run();
    }

    /** The proposals after an index, or null if some of them are no longer kept. */
    @Nullable
    SortedMap<Long, Proposal> after(long index) {
        return index < recentAfter ? null : recent.tailMap(index, false);
    }

    @Override
    public void takeSnapshot(long index, Consumer<Object> chunks) {
        state.snapshot().forEach(chunks);
    }

    @Override
    public void installSnapshot(long index, List<Object> chunks) {
        restore(chunks.stream().map(Chunk.class::cast).toList());
    }

    @Override
    public Object getNewTermOperation() {
        return Proposal.withoutSession(new Command.NoOp());
    }
}
