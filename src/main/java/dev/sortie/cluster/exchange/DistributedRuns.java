package dev.sortie.cluster.exchange;

import dev.sortie.cluster.membership.PeerHealth;
import dev.sortie.cluster.membership.PeerMonitor;
import dev.sortie.cluster.peer.PeerClient;
import dev.sortie.cluster.peer.ResponseReader;
import dev.sortie.engine.Engine;
import dev.sortie.engine.limit.LimitSpec;
import dev.sortie.engine.limit.ResultWriter;
import dev.sortie.engine.merge.LocalRuns;
import dev.sortie.engine.merge.RankSelector;
import dev.sortie.engine.merge.SortedRuns;
import dev.sortie.engine.run.Run;
import dev.sortie.engine.run.RunOffset;
import dev.sortie.engine.run.RunSlice;
import dev.sortie.job.catalog.Catalog;
import dev.sortie.job.catalog.CatalogState;
import dev.sortie.job.model.Job;
import dev.sortie.job.model.Manifest;
import dev.sortie.job.model.StoredRun;
import dev.sortie.record.frame.FrameSink;
import dev.sortie.record.frame.FrameSource;
import dev.sortie.record.frame.ResumingSink;
import dev.sortie.record.frame.SortPosition;
import dev.sortie.runtime.error.ErrorKind;
import dev.sortie.runtime.error.ProblemException;
import dev.sortie.runtime.memory.MemoryReservation;
import dev.sortie.runtime.metrics.Count;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A job's runs, read from whichever replicas hold them. When one fails, reading goes on from the other copies. */
public final class DistributedRuns implements SortedRuns {
    private static final Logger LOG = LoggerFactory.getLogger(DistributedRuns.class);

    /** The limit on consecutive attempts that deliver no byte. */
    private static final int MAX_TRIES = 8;

    private static final Duration FIRST_PAUSE = Duration.ofMillis(50);

    /** Each stream takes a connection, with its buffers, and a thread on the holder. */
    private static final int MAX_STREAMS = 48;

    private final Engine engine;
    private final PeerMonitor peers;
    private final PeerClient client;
    private final Catalog catalog;
    private final Job job;
    private final boolean allReplicasRead;
    private final List<Run> runs;
    private final MemoryReservation reservation;
    private Placement placement;

    /** The runs that the placement reads here; null until they are opened. */
    private @Nullable LocalRuns local;

    public DistributedRuns(
            Engine engine,
            PeerMonitor peers,
            PeerClient client,
            Catalog catalog,
            Manifest manifest,
            LongFunction<MemoryReservation> admission) {
        List<StoredRun> held = manifest.contents().runs();
        this.engine = engine;
        this.peers = peers;
        this.client = client;
        this.catalog = catalog;
        this.job = manifest.job();
        this.allReplicasRead = manifest.isExecuting();
        this.runs = StoredRun.runsOf(held);
        this.placement = Placement.forReading(peers, held, engine.settings(), null);
        this.reservation = admission.apply(engine.minReservationToRead(runs));
        try {
            retrying(this::local);
        } catch (RuntimeException | Error e) {
            close();
            throw e;
        }
    }

    private LocalRuns local() {
        if (local == null) {
            local = engine.open(placement.localRuns(), reservation);
        }
        return local;
    }

    @Override
    public List<Run> runs() {
        return runs;
    }

    @Override
    public MemoryReservation reservation() {
        return reservation;
    }

    @Override
    public SortPosition positionOf(Run run, long record, boolean beforeGroup) {
        return retrying(() -> {
            PeerHealth holder = placement.remote().get(run);
            if (holder == null) {
                return local().positionOf(run, record, beforeGroup);
            }
            RunService.PlaceRequest request = new RunService.PlaceRequest(run, record, beforeGroup);
            return client.call(holder.peer(), RunService.PLACE, request, waitFor(holder));
        });
    }

    @Override
    public List<RunOffset> locate(SortPosition place, List<RunSlice> slices) {
        return retrying(() -> {
            Map<List<RunSlice>, CompletableFuture<RunOffset[]>> asked = new HashMap<>();
            placement.remoteSlices(slices).forEach((holder, share) -> {
                RunService.LocateRequest request = new RunService.LocateRequest(place, share);
                asked.put(share, client.callAsync(holder.peer(), RunService.LOCATE, request, waitFor(holder)));
            });
            List<RunSlice> own = placement.localSlices(slices);
            RunOffset[] ownOffsets = local().locate(place, own).toArray(RunOffset[]::new);
            asked.put(own, CompletableFuture.completedFuture(ownOffsets));
            Map<Run, RunOffset> offsets = new HashMap<>();
            asked.forEach((share, answer) -> {
                Iterator<RunOffset> found =
                        List.of(ProblemException.join(answer)).iterator();
                share.forEach(slice -> offsets.put(slice.run(), found.next()));
            });
            return slices.stream()
                    .map(slice -> offsets.getOrDefault(slice.run(), slice.from()))
                    .toList();
        });
    }

    /** An unresponsive holder is chosen only if no other has the run, so the call waits until that holder is lost. */
    private static PeerClient.Wait waitFor(PeerHealth holder) {
        return holder.isResponsive() ? PeerClient.Wait.WHILE_RESPONSIVE : PeerClient.Wait.UNTIL_LOST;
    }

    private <T> T retrying(Supplier<T> step) {
        for (int tries = 1; ; tries++) {
            try {
                return step.get();
            } catch (ProblemException e) {
                failOver(e, tries);
            }
        }
    }

    /** Chooses copies again from the replicas' current health and damaged runs. Rethrows if a retry cannot help. */
    private void failOver(ProblemException failure, int tries) {
        boolean unreachable =
                failure.kind() == ErrorKind.UNAVAILABLE && !placement.remote().isEmpty();
        if (tries == MAX_TRIES || !(unreachable || failure.kind() == ErrorKind.INTERNAL)) {
            throw failure;
        }
        // A run that is missing may have been deleted or moved, by a command that this replica has yet to apply.
        CatalogState state = unreachable ? catalog.local() : catalog.current();
        Manifest now = state.manifestOf(job);
        peers.refresh();
        Placement next = Placement.forReading(peers, now.contents().runs(), engine.settings(), placement);
        if (next.equals(placement)) {
            if (!unreachable) {
                throw failure;
            }
            LockSupport.parkNanos(FIRST_PAUSE.toNanos() << (tries - 1));
        }
        engine.metrics().add(Count.FAILOVERS, 1);
        LOG.info("Reading a job failed ({}); trying its other copies", failure.kind());
        closeLocal();
        placement = next;
    }

    /**
     * The merge is deterministic, so after a failure it resumes at the byte that the sink has reached. Without DISTINCT
     * or LIMIT it seeks to that byte. Otherwise it merges from the start and discards what was delivered.
     */
    @Override
    public void merge(List<RunSlice> slices, LimitSpec limitSpec, FrameSink sink) throws IOException {
        ResumingSink resuming = new ResumingSink(sink);
        for (int tries = 1; ; tries++) {
            long delivered = resuming.delivered();
            boolean seeks = delivered > 0 && limitSpec.equals(LimitSpec.EVERYTHING) && !sink.takesFrames();
            resuming.drop(seeks ? 0 : delivered);
            List<RunSlice> rest = seeks ? after(slices, delivered) : slices;
            try {
                mergeOnce(rest, limitSpec, resuming);
                return;
            } catch (ProblemException e) {
                if (resuming.hasFailed()) {
                    throw e;
                }
                tries = resuming.delivered() > delivered ? 1 : tries;
                failOver(e, tries);
            }
        }
    }

    private List<RunSlice> after(List<RunSlice> slices, long bytes) {
        RankSelector seek = new RankSelector(this, RunOffset::bytes);
        long start = slices.stream().mapToLong(slice -> slice.from().bytes()).sum();
        List<RunOffset> ends = slices.stream().map(RunSlice::to).toList();
        return seek.between(seek.atOrBefore(start + bytes), ends);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A response that opens after a failure is only closed.
    private void mergeOnce(List<RunSlice> slices, LimitSpec limitSpec, FrameSink sink) throws IOException {
        Map<RunService.MergeRequest, CompletableFuture<ResponseReader<Boolean>>> responses = new HashMap<>();
        try {

            Map<PeerHealth, List<RunSlice>> shares = placement.remoteSlices(slices);
            boolean mergesAll =
                    mergesAllHere(shares.values().stream().flatMap(List::stream).toList(), limitSpec);
            shares.forEach((holder, share) -> {
                for (List<RunSlice> stream :
                        mergesAll ? share.stream().map(List::of).toList() : List.of(share)) {
                    RunService.MergeRequest request = new RunService.MergeRequest(stream, limitSpec.partial());
                    responses.put(request, client.openAsync(holder.peer(), RunService.MERGE, request, waitFor(holder)));
                }
            });
            List<FrameSource> remote = new ArrayList<>();
            responses.forEach(
                    (request, opened) -> remote.add(RunService.frames(request, ProblemException.join(opened))));
            local().merge(placement.localSlices(slices), remote, new ResultWriter(sink, limitSpec));
        } finally {
            responses.values().forEach(opened -> opened.thenAccept(ResponseReader::close));
        }
    }

    /**
     * Whether to fetch each slice as it is. A holder that merges its slices first takes work off a replica that serves a
     * download. But while all replicas write, that only has each record merged twice.
     */
    private boolean mergesAllHere(List<RunSlice> remote, LimitSpec limitSpec) {
        long windows = remote.stream()
                .mapToLong(slice -> new RunService.MergeRequest(List.of(slice), limitSpec).largestBlock())
                .sum();
        return allReplicasRead
                && limitSpec.equals(LimitSpec.EVERYTHING)
                && remote.size() <= MAX_STREAMS
                && windows <= engine.settings().memory() / 32;
    }

    private void closeLocal() {
        if (local != null) {
            local.close();
            local = null;
        }
    }

    @Override
    public void close() {
        closeLocal();
        reservation.close();
    }
}
