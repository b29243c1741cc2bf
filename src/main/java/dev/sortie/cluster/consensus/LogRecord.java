package dev.sortie.cluster.consensus;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import io.microraft.RaftEndpoint;
import io.microraft.model.log.LogEntry;
import io.microraft.model.log.SnapshotChunk;
import org.jspecify.annotations.Nullable;

/** A record of the log file. Each line of the file is a JSON array of records, and is applied atomically. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, include = JsonTypeInfo.As.WRAPPER_OBJECT)
sealed interface LogRecord {
    /**
     * Whose log this is.
     *
     * @param founding null until the replica belongs to a cluster
     * @param admittedAt the index of committed members that included this one; null while it is an observer
     */
    @JsonTypeName("identity")
    record Identity(
            Member member,
            @Nullable Founding founding,
            @Nullable Long admittedAt) implements LogRecord {}

    /** The current term, and the vote that was cast in it. */
    @JsonTypeName("term")
    record Term(int term, @Nullable RaftEndpoint votedFor) implements LogRecord {}

    /** An entry, which replaces any at or after its index. */
    @JsonTypeName("entry")
    record Append(LogEntry entry) implements LogRecord {}

    /** Removes the entries at and after an index. */
    @JsonTypeName("truncate")
    record Truncate(long from) implements LogRecord {}

    /** A chunk of the snapshot with which the file starts. */
    @JsonTypeName("snapshot")
    record Snapshot(SnapshotChunk chunk) implements LogRecord {}
}
