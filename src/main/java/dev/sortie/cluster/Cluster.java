package dev.sortie.cluster;

import static java.util.Objects.requireNonNull;

import dev.sortie.cluster.consensus.Consensus;
import dev.sortie.cluster.consensus.ConsensusContext;
import dev.sortie.cluster.consensus.ThreadEventLoop;
import dev.sortie.cluster.exchange.ClusterWorkers;
import dev.sortie.cluster.exchange.DistributedTasks;
import dev.sortie.cluster.exchange.RunService;
import dev.sortie.cluster.exchange.TaskCoordinator;
import dev.sortie.cluster.exchange.TaskWorker;
import dev.sortie.cluster.membership.ClusterSettings;
import dev.sortie.cluster.membership.HazelcastMember;
import dev.sortie.cluster.membership.MajorityClock;
import dev.sortie.cluster.membership.PeerMonitor;
import dev.sortie.cluster.membership.ReplicaRoster;
import dev.sortie.cluster.membership.ReplicaStatus;
import dev.sortie.cluster.peer.Futures;
import dev.sortie.cluster.peer.Peer;
import dev.sortie.cluster.peer.PeerClient;
import dev.sortie.cluster.peer.PeerServer;
import dev.sortie.cluster.repair.RunCollector;
import dev.sortie.cluster.repair.RunRepairer;
import dev.sortie.cluster.repair.RunReplicator;
import dev.sortie.cluster.repair.RunTransfer;
import dev.sortie.cluster.upgrade.Format1Upgrade;
import dev.sortie.engine.Engine;
import dev.sortie.engine.storage.Storage;
import dev.sortie.job.JobContext;
import dev.sortie.job.RunningAttempts;
import dev.sortie.job.catalog.Catalog;
import dev.sortie.job.catalog.CatalogState;
import dev.sortie.job.catalog.Command;
import dev.sortie.job.execution.ExecutionSettings;
import dev.sortie.job.execution.JobScheduler;
import dev.sortie.job.execution.JobWorker;
import dev.sortie.job.execution.TaskContext;
import dev.sortie.job.store.Stores;
import dev.sortie.job.task.LocalTasks;
import dev.sortie.runtime.error.FatalHandler;
import dev.sortie.runtime.error.ProblemException;
import dev.sortie.runtime.thread.PeriodicTask;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Wires up one replica, alone or in a cluster, and starts, drains and stops it. Thread-safe. */
public final class Cluster {
    private static final Logger LOG = LoggerFactory.getLogger(Cluster.class);
    private static final Duration ROUND = Duration.ofSeconds(1);
    private static final Duration MEMORY_ROUND = Duration.ofMillis(250);
    private static final Duration CHECK_EVERY = Duration.ofMillis(50);

    /** Caps the damaged runs listed in a status, so that it stays small when a whole directory is lost. */
    private static final int MAX_DAMAGED_RUNS = 10_000;

    private final Engine engine;
    private final Clock ownClock;
    private final FatalHandler fatal;
    private final @Nullable Ports ports;
    private final Peer self;
    private final PeerServer server;
    private final PeerMonitor peers;
    private final ThreadEventLoop loop;
    private final Consensus consensus;
    private final ReplicaRoster roster;
    private final ClusterView view;
    private final RunCollector collector;
    private final RunRepairer repairer;
    private final TaskCoordinator coordinator;
    private final TaskWorker worker;
    private final Format1Upgrade upgrade;
    private final JobContext jobs;
    private final CallerUsage usage;
    private final JobWorker jobWorker;
    private final JobScheduler scheduler;
    private final PeriodicTask rounds = new PeriodicTask();
    private volatile boolean caughtUp;
    private volatile boolean draining;
    private volatile Duration handOverTime = Duration.ZERO;

    /** Opens the catalog's log. The settings are null for a lone replica. */
    public Cluster(
            @Nullable ClusterSettings settings,
            Engine engine,
            Stores stores,
            ExecutionSettings execution,
            Clock ownClock,
            FatalHandler fatal)
            throws IOException {
        Storage storage = engine.storage();
        ClusterSettings.Policy policy = settings == null ? ClusterSettings.Policy.LONE : settings.policy();
        String process = UUID.randomUUID().toString();
        this.engine = engine;
        this.ownClock = ownClock;
        this.fatal = fatal;
        this.ports = settings == null ? null : new Ports(settings);
        this.self = settings == null
                ? new Peer("local", storage.id(), process, new InetSocketAddress(0))
                : new Peer(settings.address(), storage.id(), process, settings.peerAddress());
        PeerClient client = new PeerClient(process, () -> requireNonNull(ports).security());
        this.server = new PeerServer(process);
        this.peers = new PeerMonitor(self, this::clusterId, this::ownStatus, client, server, policy.lostAfter());

        CatalogState state = new CatalogState();
        ConsensusTransport transport = new ConsensusTransport(peers, client);
        this.loop = new ThreadEventLoop(fatal);
        Consensus.Settings role = new Consensus.Settings(self.name(), process, policy.size(), policy.repairDelay());
        this.consensus = new Consensus(ConsensusContext.of(storage, loop, transport, fatal), state, role);
        transport.serveOn(server, consensus);
        Catalog catalog = new Catalog(
                consensus, state, policy.lostAfter(), Runtime.getRuntime().maxMemory());
        this.upgrade = new Format1Upgrade(storage, catalog, peers, client, server, policy.size());
        this.roster = new ReplicaRoster(catalog, peers, policy);
        MajorityClock clock = new MajorityClock(ownClock, peers::times, roster::expected);

        RunTransfer transfer = new RunTransfer(engine, storage, client);
        transfer.serveOn(server);
        this.collector = new RunCollector(storage, state);
        this.repairer = new RunRepairer(engine, catalog, peers, roster, transfer, collector);
        this.view = new ClusterView(peers, consensus, roster, clock, repairer);
        RunReplicator replicator = new RunReplicator(peers, client, transfer, collector, engine.metrics());
        replicator.serveOn(server);
        UnaryOperator<ProblemException> onFullDisk =
                failure -> settings == null ? failure : RunReplicator.noRoomOn(List.of(self.name()));
        LocalTasks local = new LocalTasks(engine, self.name(), replicator, onFullDisk);
        this.coordinator =
                new TaskCoordinator(peers, server, () -> requireNonNull(ports).member());
        this.worker = new TaskWorker(engine, local, peers, client);
        new RunService(engine).serveOn(server);

        RunningAttempts attempts = new RunningAttempts(catalog, process);
        DistributedTasks tasks = new DistributedTasks(engine, local, peers, coordinator);
        ClusterReplicas replicas =
                new ClusterReplicas(engine, catalog, peers, client, roster, tasks, collector, () -> draining);
        replicas.serveOn(server, attempts);
        this.usage = new CallerUsage(engine, replicas, server);
        this.jobs = new JobContext(engine, catalog, replicas, attempts, clock, stores);
        this.jobWorker = new JobWorker(new TaskContext(jobs, local, execution, view::reachable), this::isReady);
        ClusterWorkers workers = new ClusterWorkers(peers, this::member, jobWorker::work, policy.lostAfter());
        this.scheduler = new JobScheduler(catalog, workers, execution);
    }

    private @Nullable HazelcastMember member() {
        return ports == null ? null : ports.member();
    }

    /** How many tasks of jobs this replica is running. */
    public int runningTasks() {
        return jobWorker.runningTasks();
    }

    public JobContext jobContext() {
        return jobs;
    }

    public CallerUsage usage() {
        return usage;
    }

    public ClusterView view() {
        return view;
    }

    public ReplicaRoster roster() {
        return roster;
    }

    /** Call before {@link #start}. If this replica belongs to {@code clusterId}, founds a new cluster from its log. */
    public void recover(String clusterId) throws IOException {
        if (clusterId.equals(consensus.clusterId())) {
            consensus.recover();
            LOG.warn("Gave the cluster {} up, and founded {} from this replica's log", clusterId, clusterId());
        } else {
            LOG.warn("sortie.cluster.recover is ignored, as this replica belongs to the cluster {}", clusterId());
        }
    }

    /** Returns at once in a cluster. A lone replica returns when it can serve, or its disk proves too full to. */
    public void start() throws IOException {
        if (ports != null) {
            ports.open(peers, server, new HazelcastMember.Runners(worker, jobWorker::work), fatal);
        }
        if (ports != null && clusterId() == null) {
            LOG.info(
                    "This replica belongs to no cluster yet. It joins one, or helps to found one once cluster.size replicas are there.");
        }
        boolean needsOthers = consensus.start().join();
        if (ports == null && needsOthers) {
            throw new IOException(
                    "The data directories belong to a cluster of several replicas. Start with its settings or,"
                            + " if its majority is lost for good, with sortie.cluster.recover=" + clusterId());
        }
        rounds.start("maintenance", ROUND, this::maintain);
        rounds.start("reporting", ROUND, view::reportChanges);
        rounds.start("memory", MEMORY_ROUND, engine.budget()::relieveMachine);
        rounds.start("collection", ROUND, collector::collect);
        rounds.start("scheduling", Duration.ofMillis(1), scheduler::round);
        rounds.start("repair", ROUND, () -> {
            if (caughtUp && !draining) {
                repairer.round();
            }
        });
        while (ports == null && !caughtUp && consensus.leaderless().compareTo(ClusterView.ELECTION) < 0) {
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(1));
        }
    }

    private void maintain() {
        if (!caughtUp) {
            catchUp();
        }
        roster.tick();
    }

    /** Applies all that was committed before this process started. Only then may the collector delete files. */
    private void catchUp() {
        CatalogState state = jobs.catalog().local();
        // A commit returns only after this process has registered with the catalog.
        jobs.catalog().commit(new Command.NoOp());
        while (!state.isOpen()) {
            if (draining) {
                return;
            }
            if (consensus.isLeader()) {
                upgrade.importJobs();
            }
            state.await(_ -> state.isOpen(), CHECK_EVERY);
        }
        if (!upgrade.finish()) {
            fatal.exit(
                    "The data directories hold jobs of format 1 that this cluster has not imported, and that joining it would"
                            + " delete. To read them, delete the file catalog, and start this replica alone. To join, empty the directories.",
                    null);
            return;
        }
        collector.start();
        collector.chargeOwners();
        repairer.checkFiles();
        LOG.info("This replica is part of the cluster {}", clusterId());
        caughtUp = true;
    }

    private @Nullable String clusterId() {
        return consensus.clusterId();
    }

    private ReplicaStatus ownStatus() {
        Storage storage = engine.storage();
        return new ReplicaStatus(
                self.name(),
                clusterId(),
                engine.budget().used(),
                engine.budget().total(),
                storage.used(),
                storage.quota().currentLimit(),
                storage.room(),
                storage.isAnyVolumeFull(),
                draining,
                peers.isLeaving(),
                consensus.voters().contains(self.replica()),
                consensus.isLeader(),
                ownClock.instant(),
                storage.damagedRuns().stream().limit(MAX_DAMAGED_RUNS).collect(Collectors.toSet()),
                coordinator.groupIds());
    }

    /** Whether this replica is with the majority, has caught up with the catalog, and can take its share of a job. */
    public boolean isReady() {
        return caughtUp
                && !draining
                && consensus.hasJoined()
                && view.hasMajority()
                && !peers.isOutnumberedByAnotherCluster()
                && (ports == null || ports.takesTasks());
    }

    /** Stops taking new tasks and copies from other replicas. Requests from this replica's clients continue. */
    public void startDraining() {
        draining = true;
    }

    /** Makes the coming stop a final one: the others begin to take over this replica's vote and copies. */
    public void startLeaving(Duration timeout) {
        startDraining();
        if (ports != null && clusterId() != null) {
            LOG.info("This replica is leaving the cluster");
            handOverTime = timeout;
            collector.pause();
            peers.announceLeaving();
        }
    }

    /** Waits for the work that this replica does for others and, if it is leaving, for the hand-over. Then it stops. */
    public void stop(Duration drainTime) throws IOException {
        startDraining();
        rounds.close();
        if (ports != null) {
            new Drain(peers, server, () -> worker.isBusy() || runningTasks() > 0, consensus)
                    .run(ports.member(), drainTime);
            if (peers.isLeaving()) {
                new HandOver(self.replica(), jobs.catalog(), consensus, repairer, collector)
                        .run(handOverTime, server::isStreaming);
            }
            ports.close();
        }
        server.close();
        Futures.waitUpTo(ClusterView.ELECTION, consensus.stop());
        loop.close();
    }
}
