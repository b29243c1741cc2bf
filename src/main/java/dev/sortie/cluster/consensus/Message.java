package dev.sortie.cluster.consensus;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import dev.sortie.job.catalog.Chunk;
import dev.sortie.job.catalog.Proposal;
import io.microraft.model.message.RaftMessage;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/** A consensus message between replicas. Any message may be lost or duplicated without harm. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, include = JsonTypeInfo.As.WRAPPER_OBJECT)
public sealed interface Message {
    /** Wraps a message of MicroRaft. */
    @JsonTypeName("Raft")
    record Raft(Member to, RaftMessage message) implements Message {}

    /**
     * Sent by a replica that is not a voter, or knows no leader, to find its cluster.
     *
     * @param heard until the cluster has formed: the sender, and every replica whose Hello it has received
     * @param application an observer's request to become a voter; otherwise null
     */
    @JsonTypeName("Hello")
    record Hello(Member member, Set<Member> heard, @Nullable Application application) implements Message {}

    /**
     * An observer's request to be added under a new member id. It is valid only while the membership is the one
     * committed at {@code membersIndex}, so a delayed request has no effect and no id is added twice.
     */
    record Application(Member member, long membersIndex) {}

    /**
     * The answer to {@link Hello}, from a member.
     *
     * @param membersIndex the index of the log at which these members were committed
     */
    @JsonTypeName("View")
    record View(Founding founding, long membersIndex, List<Member> members, boolean fromLeader) implements Message {}

    /** Asks the leader to commit a proposal. An observer is answered with {@link Committed}. */
    @JsonTypeName("Propose")
    record Propose(Proposal proposal, boolean fromObserver) implements Message {}

    /** Tells an observer that there is something to fetch. */
    @JsonTypeName("Committed")
    record Committed() implements Message {}

    /** Asks the leader for the index that a linearizable read must wait for. */
    @JsonTypeName("ReadRequest")
    record ReadRequest(long id) implements Message {}

    /** A state with this applied index has all that was committed before the request. */
    @JsonTypeName("ReadReply")
    record ReadReply(long id, long appliedIndex) implements Message {}

    /** From an observer to the leader, which answers with {@link Entries} or with the parts of a snapshot. */
    @JsonTypeName("Fetch")
    record Fetch(long appliedIndex) implements Message {}

    /** Committed proposals by their index, with none left out after the index {@code after}. */
    @JsonTypeName("Entries")
    record Entries(long after, SortedMap<Long, Proposal> entries) implements Message {}

    /** Chunk {@code number}, counted from 0, of a snapshot. */
    @JsonTypeName("SnapshotPart")
    record SnapshotPart(long transfer, int number, int count, Chunk chunk) implements Message {}
}
