package dev.sortie.cluster.consensus;

import dev.sortie.job.catalog.CatalogState;
import dev.sortie.job.catalog.Registration;
import io.microraft.MembershipChangeMode;
import io.microraft.RaftNode;
import io.microraft.RaftNodeStatus;
import io.microraft.RaftRole;
import io.microraft.report.RaftGroupMembers;
import io.microraft.report.RaftNodeReport;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The leader's changes to the Raft group, one at a time. A replica is added as a learner, and votes only once it has caught
 * up. A voter that is merely down keeps its place, unless an observer can take it. One that is leaving the
 * cluster loses its vote while it still runs, so the majority shrinks before the cluster does. Event loop only.
 */
final class VoterSelection {
    static final int MAX_VOTERS = 5;

    private static final Logger LOG = LoggerFactory.getLogger(VoterSelection.class);

    /** A learner has caught up when {@code commitIndex - matchIndex <= MAX_LAG}. */
    private static final int MAX_LAG = 100;

    private final ConsensusContext context;
    private final CatalogState state;
    private final Discovery discovery;
    private final Duration replaceAfter;
    private final Map<Member, Long> absentSince = new HashMap<>();

    VoterSelection(ConsensusContext context, CatalogState state, Discovery discovery, Duration replaceAfter) {
        this.context = context;
        this.state = state;
        this.discovery = discovery;
        this.replaceAfter = replaceAfter;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The next tick looks again.
    void tick(RaftNode leader) {
        leader.getReport().thenAccept(report -> select(leader, report.getResult()));
    }

    private void select(RaftNode leader, RaftNodeReport report) {
        if (report.getRole() != RaftRole.LEADER || report.getStatus() != RaftNodeStatus.ACTIVE) {
            return;
        }
        RaftGroupMembers group = report.getCommittedMembers();
        List<Member> members = RaftGroup.membersOf(group.getMembers());
        List<Member> newcomers = discovery.applicants(group.getLogIndex());
        noteAbsent(members);
        for (Member member : members) {
            boolean votes = group.getVotingMembers().contains(member);
            if (!member.replica().equals(context.replica()) && mustGo(member, votes, newcomers)) {
                change(leader, group, member, MembershipChangeMode.REMOVE_MEMBER);
                return;
            }
            if (!votes && hasCaughtUp(member, report)) {
                change(leader, group, member, MembershipChangeMode.ADD_OR_PROMOTE_TO_FOLLOWER);
                return;
            }
        }
        boolean hasPlace = members.size() < MAX_VOTERS
                && members.size() - group.getVotingMembers().size() < RaftGroupMembers.MAX_LEARNER_COUNT;
        if (hasPlace && !newcomers.isEmpty()) {
            change(leader, group, newcomers.getFirst(), MembershipChangeMode.ADD_LEARNER);
        } else if (members.size() >= MAX_VOTERS || !discovery.hasApplicants()) {
            // Observers fill each place before the next is vacated, so that the group never gets smaller than it must.
            retireLeavingVoter(leader, report);
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The next tick looks again.
    private void retireLeavingVoter(RaftNode leader, RaftNodeReport report) {
        Set<String> leaving = context.network().leaving();
        RaftGroupMembers group = report.getCommittedMembers();
        List<Member> voters = RaftGroup.membersOf(group.getVotingMembers());
        List<Member> followers = voters.stream()
                .filter(voter -> !voter.replica().equals(context.replica()) && !absentSince.containsKey(voter))
                .toList();
        Optional<Member> successor = followers.stream()
                .filter(voter -> !leaving.contains(voter.replica()) && hasCaughtUp(voter, report))
                .findFirst();
        // Without one follower, the leader and the other followers must be a majority of the voters that remain.
        boolean keepsMajority = 2 * followers.size() > voters.size() - 1;
        if (leaving.contains(context.replica()) && successor.isPresent()) {
            leader.transferLeadership(successor.get());
        } else if (keepsMajority) {
            followers.stream()
                    .filter(voter -> leaving.contains(voter.replica()))
                    .findFirst()
                    .ifPresent(voter -> change(leader, group, voter, MembershipChangeMode.REMOVE_MEMBER));
        }
    }

    private static boolean hasCaughtUp(Member member, RaftNodeReport report) {
        long matched = report.getLog().getFollowerMatchIndices().getOrDefault(member, 0L);
        return matched
                >= Math.max(
                        report.getCommittedMembers().getLogIndex(),
                        report.getLog().getCommitIndex() - MAX_LAG);
    }

    private void noteAbsent(List<Member> members) {
        Set<String> present = context.network().present();
        List<Member> absent = members.stream()
                .filter(member -> !present.contains(member.replica()))
                .toList();
        absentSince.keySet().retainAll(absent);
        absent.forEach(member -> absentSince.putIfAbsent(member, context.loop().millis()));
    }

    private boolean mustGo(Member member, boolean votes, List<Member> newcomers) {
        if (newcomers.stream().anyMatch(newcomer -> newcomer.replica().equals(member.replica()))) {
            // The member's own replica applies under a new id, so the member's log file has been lost.
            return true;
        }
        if (!votes && context.network().leaving().contains(member.replica())) {
            return true;
        }
        Long since = absentSince.get(member);
        return since != null
                && (!votes
                        || (state.isOpen() && state.replica(member.replica()) == null)
                        || (!newcomers.isEmpty() && context.loop().millis() - since >= replaceAfter.toMillis()));
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The next tick looks again.
    private void change(RaftNode leader, RaftGroupMembers group, Member member, MembershipChangeMode mode) {
        Registration known = state.replica(member.replica());
        String name = known == null ? "with the id " + member.replica() : known.name();
        String outcome = switch (mode) {
            case ADD_LEARNER -> "is catching up in order to vote";
            case ADD_OR_PROMOTE_TO_FOLLOWER -> "votes now";
            case REMOVE_MEMBER -> "has no vote any more";
        };
        leader.changeMembership(member, mode, group.getLogIndex())
                .thenRun(() -> LOG.info("The replica {} {}", name, outcome));
    }
}
