package dev.sortie.cluster.membership;

import static java.util.Objects.requireNonNull;

import com.hazelcast.cluster.Member;
import com.hazelcast.config.Config;
import com.hazelcast.config.ListenerConfig;
import com.hazelcast.core.HazelcastException;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.core.LifecycleEvent.LifecycleState;
import com.hazelcast.core.LifecycleListener;
import com.hazelcast.instance.impl.HazelcastInstanceFactory;
import com.hazelcast.jet.Job;
import com.hazelcast.jet.config.JobConfig;
import com.hazelcast.jet.core.DAG;
import com.hazelcast.partition.Partition;
import dev.sortie.cluster.peer.ClusterSecret;
import dev.sortie.cluster.peer.Peer;
import dev.sortie.runtime.error.FatalHandler;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** This replica as a member of the Hazelcast cluster. Thread-safe. */
public final class HazelcastMember {
    private static final Logger LOG = LoggerFactory.getLogger(HazelcastMember.class);
    private static final String NAME = "name";
    private static final String REPLICA = "replica";
    private static final String PROCESS = "process";
    private static final String PEER_PORT = "peer-port";

    final Peer self;
    final Runners runners;
    private final HazelcastInstance instance;
    private volatile boolean leaving;

    /** The work that {@link #launch} starts on a replica. */
    @FunctionalInterface
    public interface Runner {
        /** Fetches this replica's task in {@code group} from the process {@code coordinator}, and runs it. */
        void run(UUID group, String coordinator, BooleanSupplier cancelled);
    }

    /** The work that {@link #launchWorkers} starts on a replica. */
    @FunctionalInterface
    public interface JobRunner {
        /** Runs tasks of {@code job} as worker number {@code index} of {@code count}. */
        void work(UUID job, int index, int count, BooleanSupplier cancelled);
    }

    /** All the work that Jet may start on this replica. */
    public record Runners(Runner tasks, JobRunner jobs) {}

    /** Joins the other members, or starts a cluster that they will join. */
    public HazelcastMember(
            ClusterSettings settings, ClusterSecret secret, Peer self, Runners runners, FatalHandler fatal) {
        this.self = self;
        this.runners = runners;
        Config config = MemberConfig.of(settings);
        config.getMemberAttributeConfig()
                .setAttribute(NAME, self.name())
                .setAttribute(REPLICA, self.replica())
                .setAttribute(PROCESS, self.process())
                .setAttribute(PEER_PORT, String.valueOf(self.address().getPort()));
        config.getUserContext().put(HazelcastMember.class.getName(), this);
        // After a failed rejoin a member shuts itself down, and nothing would start it again.
        config.addListenerConfig(new ListenerConfig((LifecycleListener) event -> {
            LifecycleState state = event.getState();
            if (!leaving && (state == LifecycleState.SHUTDOWN || state == LifecycleState.MERGE_FAILED)) {
                fatal.exit("Hazelcast has shut down", null);
            }
        }));
        this.instance = HazelcastInstanceFactory.newHazelcastInstance(config, self.process(), new MemberGuard(secret));
    }

    static HazelcastMember of(HazelcastInstance instance) {
        return (HazelcastMember) requireNonNull(instance.getUserContext().get(HazelcastMember.class.getName()));
    }

    /** All members, this one included, oldest first. */
    public List<Peer> members() {
        return instance.getCluster().getMembers().stream()
                .map(HazelcastMember::peerOf)
                .toList();
    }

    private static Peer peerOf(Member member) {
        int port = Integer.parseInt(member.getAttribute(PEER_PORT));
        InetSocketAddress address =
                new InetSocketAddress(member.getSocketAddress().getAddress(), port);
        return new Peer(member.getAttribute(NAME), member.getAttribute(REPLICA), member.getAttribute(PROCESS), address);
    }

    /** The processes on which tasks can start now. Jet silently leaves out the members that own no partition. */
    public Set<String> workers() {
        try {
            return instance.getPartitionService().getPartitions().stream()
                    .map(Partition::getOwner)
                    .filter(owner -> owner != null && !owner.isLiteMember())
                    .map(owner -> owner.getAttribute(PROCESS))
                    .collect(Collectors.toSet());
        } catch (HazelcastException | IllegalStateException rejoining) {
            return Set.of();
        }
    }

    /**
     * Calls the {@link Runner} on each of {@code processes}. The future completes when all have returned. Losing any member
     * fails the future and cancels all runners, as does cancelling the future.
     */
    public CompletableFuture<?> launch(UUID group, Set<String> processes) {
        return launch(new TaskProcessor.TaskGroup(group, self.process(), Set.copyOf(processes)));
    }

    /** Like {@link #launch(UUID, Set)}, but calls the {@link JobRunner} on each of the {@link #workers}. */
    public CompletableFuture<?> launchWorkers(UUID job) {
        return launch(new TaskProcessor.JobTasks(job));
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The caller gets the outcome through the returned future.
    private CompletableFuture<?> launch(TaskProcessor.Descriptor descriptor) {
        DAG dag = new DAG();
        dag.newVertex("task", descriptor).localParallelism(1);
        try {
            Job job = instance.getJet().newLightJob(dag, new JobConfig().setMetricsEnabled(false));
            CompletableFuture<?> ended = job.getFuture().copy();
            ended.whenComplete((_, _) -> {
                if (ended.isCancelled()) {
                    Thread.startVirtualThread(() -> cancel(job));
                }
            });
            return ended;
        } catch (HazelcastException | IllegalStateException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    private static void cancel(Job job) {
        try {
            job.cancel();
        } catch (RuntimeException e) {
            LOG.debug("A Jet job had ended before it was cancelled", e);
        }
    }

    /** Keeps this member out of new Jet jobs, each of which would fail when it leaves. */
    public void demote() {
        try {
            if (workers().size() > 1) {
                instance.getCluster().demoteLocalDataMember();
            }
        } catch (HazelcastException | IllegalStateException e) {
            LOG.info("Leaving without handing over, as the others are leaving too");
        }
    }

    public void leave() {
        leaving = true;
        instance.shutdown();
    }
}
