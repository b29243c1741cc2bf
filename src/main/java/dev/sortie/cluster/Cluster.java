package dev.sortie.cluster;

import dev.sortie.engine.Engine;
import dev.sortie.job.Catalogue;
import dev.sortie.job.LoneReplica;
import dev.sortie.job.Polling;
import dev.sortie.job.Replicas;
import dev.sortie.link.ClusterSettings;
import dev.sortie.link.Node;
import dev.sortie.link.Peer;
import dev.sortie.problem.Category;
import dev.sortie.problem.ProblemException;
import dev.sortie.store.FileKind;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** This replica's life in a cluster: joining, staying in step, and draining. */
public final class Cluster {
    private static final Logger LOG = LoggerFactory.getLogger(Cluster.class);
    private static final Duration ROUND = Duration.ofSeconds(1);

    /** Time for a replica that has just chosen this one for some work to send it. */
    private static final Duration NOTICE = Duration.ofSeconds(1);

    private final Node node;
    private final Worker worker;
    private final Ledger ledger;
    private final SharedCatalogue catalogue;
    private final Custodian custodian;
    private final ScheduledExecutorService timer = Executors.newScheduledThreadPool(
            2, Thread.ofPlatform().name("sortie-cluster").daemon().factory());
    private volatile boolean inStep;
    private List<String> lastSeen = List.of();

    /** The repair delay is how long a run may be short of holders before it is copied, which lets a restart pass. */
    public Cluster(ClusterSettings settings, Engine engine, Duration repairDelay, Clock clock) {
        LoneReplica local = new LoneReplica(engine, settings.address());
        this.node = new Node(settings, engine.storage().id(), local.process());
        this.worker = new Worker(node, engine, local);
        this.ledger = new Ledger(engine.storage());
        this.catalogue = new SharedCatalogue(node, ledger, clock);
        this.custodian = new Custodian(worker, catalogue, ledger, repairDelay);
        engine.storage().list(FileKind.RUN).forEach(run -> worker.kept.put(run, Custodian.BEFORE_START));
        node.register(Worker.class, worker);
        node.register(Ledger.class, ledger);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A round logs its own failure.
    public void join() {
        node.join();
        timer.scheduleWithFixedDelay(() -> quietly(this::keepInStep), 0, ROUND.toMillis(), TimeUnit.MILLISECONDS);
        timer.scheduleWithFixedDelay(() -> quietly(custodian::round), 0, 2 * ROUND.toMillis(), TimeUnit.MILLISECONDS);
    }

    private void keepInStep() {
        List<String> names = node.peers().stream().map(Peer::name).sorted().toList();
        if (!names.equals(lastSeen)) {
            LOG.info("The replicas are {}", names);
            lastSeen = names;
            inStep &= names.size() >= node.majority();
        }
        catalogue.catchUp();
        inStep = true;
    }

    /** Lets nothing escape, not even a lack of memory, as the timer would never run that round again. */
    private static void quietly(Runnable round) {
        try {
            round.run();
        } catch (RuntimeException | Error e) {
            if (!(e instanceof ProblemException problem && problem.category() == Category.UNAVAILABLE)) {
                LOG.warn("The upkeep of the cluster failed, and will be tried again", e);
            }
        }
    }

    public Replicas replicas() {
        return new SpreadReplicas(worker, ledger);
    }

    public Catalogue catalogue() {
        return catalogue;
    }

    /** Whether this replica is with the majority, knows all jobs, and can send and receive blocks. */
    public boolean isReady() {
        return inStep
                && !worker.draining
                && node.peers().size() >= node.majority()
                && node.connectable().contains(node.self());
    }

    /** Takes no new shares or copies from now on. Its own requests go on. */
    public void startDraining() {
        worker.draining = true;
    }

    /** Finishes what it does for others, for up to so long, and leaves without failing any Jet job. */
    public void leave(Duration grace) {
        startDraining();
        timer.shutdown();
        long start = System.nanoTime();
        LockSupport.parkNanos(NOTICE.toNanos());
        Polling.until(grace, node::hasWorkInHand, busy -> !busy);
        node.demote();
        LockSupport.parkNanos(NOTICE.toNanos());
        Polling.until(
                grace.minusNanos(System.nanoTime() - start),
                () -> node.pipes().isCarrying() || node.hasWorkInHand(),
                busy -> !busy);
        node.leave();
    }
}
