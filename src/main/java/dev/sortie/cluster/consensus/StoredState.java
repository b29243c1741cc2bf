package dev.sortie.cluster.consensus;

import static java.util.Objects.requireNonNull;

import dev.sortie.job.catalog.CatalogState;
import dev.sortie.job.catalog.Chunk;
import dev.sortie.job.catalog.Proposal;
import io.microraft.model.RaftModelFactory;
import io.microraft.model.impl.DefaultRaftModelFactory;
import io.microraft.model.log.LogEntry;
import io.microraft.model.log.RaftGroupMembersView;
import io.microraft.model.log.SnapshotChunk;
import io.microraft.persistence.RestoredRaftState;
import java.util.List;
import java.util.stream.IntStream;

/** The contents of a log file when it was opened, and their conversion to MicroRaft's types. */
record StoredState(
        LogRecord.Identity identity, LogRecord.Term term, List<SnapshotChunk> snapshot, List<LogEntry> entries) {
    private static final RaftModelFactory MODELS = new DefaultRaftModelFactory();

    static StoredState takeFrom(RaftLogStore store) {
        return new StoredState(store.identity(), store.term(), store.takeStoredSnapshot(), store.entries());
    }

    RestoredRaftState forRaft() {
        RaftGroupMembersView initial = view(requireNonNull(identity.founding()).voters());
        SnapshotChunk first = snapshot.isEmpty() ? null : snapshot.getFirst();
        // A later promotion is among the entries, where MicroRaft finds it.
        RaftGroupMembersView atStart = first == null ? initial : first.getGroupMembersView();
        return new RestoredRaftState(
                MODELS.createRaftEndpointPersistentStateBuilder()
                        .setLocalEndpoint(identity.member())
                        .setVoting(atStart.getVotingMembers().contains(identity.member()))
                        .build(),
                initial,
                MODELS.createRaftTermPersistentStateBuilder()
                        .setTerm(term.term())
                        .setVotedFor(term.votedFor())
                        .build(),
                first == null
                        ? null
                        : MODELS.createSnapshotEntryBuilder()
                                .setIndex(first.getIndex())
                                .setTerm(first.getTerm())
                                .setSnapshotChunks(snapshot)
                                .setGroupMembersView(atStart)
                                .build(),
                entries);
    }

    /**
     * A snapshot of the whole log, for a new cluster with a single voter. It includes the last entries, because a
     * recovering replica cannot tell whether they were committed.
     */
    List<SnapshotChunk> asSnapshotFor(Member voter) {
        CatalogState state = new CatalogState();
        if (!snapshot.isEmpty()) {
            state.restore(
                    snapshot.stream().map(chunk -> (Chunk) chunk.getOperation()).toList());
        }
        for (LogEntry entry : entries) {
            if (entry.getOperation() instanceof Proposal proposal) {
                state.apply(entry.getIndex(), proposal);
            }
        }
        List<Chunk> chunks = state.snapshot();
        return IntStream.range(0, chunks.size())
                .mapToObj(number -> MODELS.createSnapshotChunkBuilder()
                        .setIndex(state.appliedIndex())
                        .setTerm(1)
                        .setOperation(chunks.get(number))
                        .setSnapshotChunkIndex(number)
                        .setSnapshotChunkCount(chunks.size())
                        .setGroupMembersView(view(List.of(voter)))
                        .build())
                .toList();
    }

    private static RaftGroupMembersView view(List<Member> voters) {
        return MODELS.createRaftGroupMembersViewBuilder()
                .setLogIndex(0)
                .setMembers(List.copyOf(voters))
                .setVotingMembers(List.copyOf(voters))
                .build();
    }
}
