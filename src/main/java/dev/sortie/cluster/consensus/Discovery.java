package dev.sortie.cluster.consensus;

import io.microraft.RaftNode;
import io.microraft.report.RaftGroupMembers;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How replicas find their cluster and its leader. One that does not vote, or knows no leader, says {@code Hello}, and members
 * answer with their {@code View}. Event loop only.
 *
 * <p>A cluster is founded by the replica with the lowest id, once at least {@code size} are present, none of them belongs to
 * a cluster, and each has heard from all the others. An empty replica that meets a member therefore never founds a second.
 */
final class Discovery {

    /** A {@code Hello}, or a {@code View} from the leader, is ignored once it is older than this. */
    private static final long FRESH_MILLIS = 1500;

    private final ConsensusContext context;
    private final RaftGroup group;
    private final int size;
    private final SortedMap<String, Heard> hellos = new TreeMap<>();
    private @Nullable String leader;
    private long leaderHeardAt;

    private record Heard(Message.Hello hello, boolean hasCluster, long at) {}

    Discovery(ConsensusContext context, RaftGroup group, int size) {
        this.context = context;
        this.group = group;
        this.size = size;
    }

    /** The replica that leads, as far as this one knows. */
    @Nullable
    String leader() {
        RaftNode node = group.node();
        if (node == null) {
            return isFresh(leaderHeardAt) ? leader : null;
        }
        return node.getTerm().getLeaderEndpoint() instanceof Member member ? member.replica() : null;
    }

    private Stream<Message.Hello> heard() {
        hellos.values().removeIf(heard -> !isFresh(heard.at()));
        return hellos.values().stream().map(Heard::hello);
    }

    /** The observers that recently applied to join the membership at {@code membersIndex}, by replica id. */
    List<Member> applicants(long membersIndex) {
        return heard().map(Message.Hello::application)
                .filter(application -> application != null && application.membersIndex() == membersIndex)
                .map(Message.Application::member)
                .toList();
    }

    /** Whether any observer wants to vote, even if it has yet to hear of the latest membership. */
    boolean hasApplicants() {
        return heard().anyMatch(hello -> hello.application() != null);
    }

    private boolean isFresh(long time) {
        return context.loop().millis() - time < FRESH_MILLIS;
    }

    void tick() {
        RaftNode node = group.node();
        String known = leader();
        if (known != null && node != null) {
            return;
        }
        Set<Member> all = new HashSet<>();
        if (group.founding() == null) {
            heard().map(Message.Hello::member).forEach(all::add);
            all.add(group.member());
        }
        boolean leaving = context.network().leaving().contains(context.replica());
        Message hello = new Message.Hello(group.member(), all, leaving ? null : group.application());
        Set<String> present = context.network().present();
        (known != null ? Set.of(known) : present).forEach(replica -> group.send(replica, hello));
        if (group.founding() == null && mayFound(all, present)) {
            found(all);
        }
    }

    private boolean mayFound(Set<Member> all, Set<String> present) {
        return all.size() >= size
                && hellos.keySet().equals(present)
                && hellos.headMap(context.replica()).isEmpty()
                && hellos.values().stream()
                        .allMatch(heard ->
                                !heard.hasCluster() && heard.hello().heard().equals(all));
    }

    private void found(Set<Member> all) {
        List<Member> voters = all.stream()
                .sorted(Comparator.comparing(Member::replica))
                .limit(VoterSelection.MAX_VOTERS)
                .toList();
        group.update(new Founding(context.newId().toString(), voters), 0, voters);
    }

    /** Whether a message is for this cluster. Only {@code Hello} and {@code View} pass if either side has none yet. */
    boolean admits(Envelope envelope) {
        Founding founding = group.founding();
        if (founding == null || envelope.cluster() == null) {
            return envelope.message() instanceof Message.Hello || envelope.message() instanceof Message.View;
        }
        return founding.cluster().equals(envelope.cluster());
    }

    void onHello(Envelope envelope, Message.Hello hello) {
        long now = context.loop().millis();
        hellos.put(envelope.from(), new Heard(hello, envelope.cluster() != null, now));
        RaftNode node = group.node();
        Founding founding = group.founding();
        if (node != null && founding != null) {
            RaftGroupMembers members = node.getCommittedMembers();
            List<Member> all = RaftGroup.membersOf(members.getMembers());
            boolean leads = context.replica().equals(leader());
            group.send(envelope.from(), new Message.View(founding, members.getLogIndex(), all, leads));
        }
    }

    void onView(String from, Message.View view) {
        group.update(view.founding(), view.membersIndex(), view.members());
        if (view.fromLeader()) {
            leader = from;
            leaderHeardAt = context.loop().millis();
        }
    }
}
