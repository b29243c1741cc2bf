package dev.sortie.cluster;

import dev.sortie.job.HeldRun;
import dev.sortie.lane.Delivery;
import dev.sortie.lane.Selection;
import dev.sortie.lane.Sink;
import dev.sortie.link.Call;
import dev.sortie.link.Node;
import dev.sortie.link.Peer;
import dev.sortie.link.PipeEnd;
import dev.sortie.link.PipeReader;
import dev.sortie.memory.Lease;
import dev.sortie.memory.Region;
import dev.sortie.merge.LocalRuns;
import dev.sortie.merge.Seek;
import dev.sortie.merge.SortedRuns;
import dev.sortie.problem.Category;
import dev.sortie.problem.ProblemException;
import dev.sortie.store.FrameSource;
import dev.sortie.store.Mark;
import dev.sortie.store.Place;
import dev.sortie.store.Run;
import dev.sortie.store.Slice;
import dev.sortie.watch.Count;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A job's runs, read from whichever replicas hold them. When one fails, reading goes on from the other copies. */
final class SpreadRuns implements SortedRuns {
    private static final Logger LOG = LoggerFactory.getLogger(SpreadRuns.class);

    /** How often in a row a step is tried with no byte getting through. */
    private static final int MOST_TRIES = 8;

    private static final Duration FIRST_PAUSE = Duration.ofMillis(50);

    private final Worker worker;
    private final List<HeldRun> held;
    private final List<Run> runs;
    private final Lease lease;

    /** The storage ids of replicas whose disks have failed this request. */
    private final Set<String> suspects = ConcurrentHashMap.newKeySet();

    private Placement placement;

    /** {@link SortedRuns#placeOf} on the replica that has the run. */
    record PlaceOf(Run run, long record, boolean beforeGroup) implements Call<Worker, Place> {
        @Override
        public Place serve(Worker worker) {
            return probe(worker, List.of(run), open -> open.placeOf(run, record, beforeGroup));
        }
    }

    /** {@link SortedRuns#locate} on the replica that has the runs. */
    record Locate(Place place, List<Slice> slices) implements Call<Worker, List<Mark>> {
        @Override
        public List<Mark> serve(Worker worker) {
            return probe(worker, slices.stream().map(Slice::run).toList(), open -> open.locate(place, slices));
        }
    }

    private static <T> T probe(Worker worker, List<Run> runs, Function<LocalRuns, T> question) {
        try (Lease room = worker.engine
                        .budget()
                        .admitHelper(
                                runs.stream().mapToInt(Run::largestBlock).max().orElse(0));
                LocalRuns open = worker.engine.open(runs, room)) {
            return question.apply(open);
        }
    }

    SpreadRuns(Worker worker, List<HeldRun> held) {
        this.worker = worker;
        this.held = held;
        this.runs = HeldRun.runsOf(held);
        this.placement = Placement.find(worker.node, held, suspects);
        this.lease = worker.engine.budget().admit(worker.engine.floorToRead(runs));
    }

    @Override
    public List<Run> runs() {
        return runs;
    }

    @Override
    public Lease lease() {
        return lease;
    }

    @Override
    public Place placeOf(Run run, long record, boolean beforeGroup) {
        return retrying(() -> Node.await(ask(placement.of(run), new PlaceOf(run, record, beforeGroup))));
    }

    @Override
    public List<Mark> locate(Place place, List<Slice> slices) {
        return retrying(() -> {
            Map<List<Slice>, CompletableFuture<List<Mark>>> asked = new HashMap<>();
            placement.share(slices).forEach((peer, share) -> asked.put(share, ask(peer, new Locate(place, share))));
            Map<Run, Mark> marks = new HashMap<>();
            asked.forEach((share, answer) -> {
                Iterator<Mark> found = Node.await(answer).iterator();
                share.forEach(slice -> marks.put(slice.run(), found.next()));
            });
            return slices.stream()
                    .map(slice -> marks.getOrDefault(slice.run(), slice.from()))
                    .toList();
        });
    }

    private <T> CompletableFuture<T> ask(Peer peer, Call<Worker, T> call) {
        return watched(peer, worker.node.start(peer, Worker.class, call));
    }

    private <T> CompletableFuture<T> watched(Peer peer, CompletableFuture<T> call) {
        return call.whenComplete((_, failure) -> {
            if (failure != null
                    && failure.getCause() instanceof ProblemException e
                    && e.category() == Category.INTERNAL) {
                suspects.add(peer.storage());
            }
        });
    }

    private <T> T retrying(Supplier<T> step) {
        for (int tries = 1; ; tries++) {
            try {
                return step.get();
            } catch (ProblemException e) {
                recover(e, tries);
            }
        }
    }

    /** A lost replica stays a member for some seconds, and fails every Jet job until it is gone. */
    private void recover(ProblemException failure, int tries) {
        if (tries == MOST_TRIES
                || (failure.category() != Category.UNAVAILABLE && failure.category() != Category.INTERNAL)) {
            throw failure;
        }
        Count.FAILOVERS.add(1);
        LOG.info("Reading a job failed ({}); trying its other copies", failure.category());
        LockSupport.parkNanos(FIRST_PAUSE.toNanos() << (tries - 1));
        placement = Placement.find(worker.node, held, suspects);
    }

    /**
     * The merge is the same every time, so after a failure it can be run again past what the sink has had. Where every
     * frame is wanted, a seek skips that; else it is merged again and dropped.
     */
    @Override
    public void merge(List<Slice> slices, Selection selection, Sink sink) throws IOException {
        ResumingSink resuming = new ResumingSink(sink);
        for (int tries = 1; ; tries++) {
            long delivered = resuming.delivered;
            boolean seeks = delivered > 0 && selection.equals(Selection.EVERYTHING) && !sink.takesFrames();
            resuming.toDrop = seeks ? 0 : delivered;
            List<Slice> rest = seeks ? after(slices, delivered) : slices;
            try {
                mergeOnce(rest, selection, resuming);
                return;
            } catch (ProblemException e) {
                if (resuming.writing) {
                    throw e;
                }
                tries = resuming.delivered > delivered ? 1 : tries;
                recover(e, tries);
            }
        }
    }

    private List<Slice> after(List<Slice> slices, long bytes) {
        Seek seek = new Seek(this, Mark::bytes);
        long start = slices.stream().mapToLong(slice -> slice.from().bytes()).sum();
        return seek.between(
                seek.atOrBefore(start + bytes), slices.stream().map(Slice::to).toList());
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A call's failure breaks its pipe.
    private void mergeOnce(List<Slice> slices, Selection selection, ResumingSink sink) throws IOException {
        Peer self = worker.node.self();
        Map<Peer, List<Slice>> shares = new HashMap<>(placement.share(slices));
        List<Slice> own = Objects.requireNonNullElse(shares.remove(self), List.of());
        List<PipeReader> readers = new ArrayList<>();
        try (LocalRuns open = worker.engine.open(own.stream().map(Slice::run).toList(), lease)) {
            List<FrameSource> remote = new ArrayList<>();
            shares.forEach((peer, share) -> {
                long bytes = share.stream()
                        .mapToLong(slice -> slice.extent().offset())
                        .sum();
                RemoteMerge merge = new RemoteMerge(share, selection.ofPart(), worker.pipe(peer, self, bytes));
                readers.add(worker.node.pipes().reader(merge.pipe(), lease));
                watched(peer, readers.getLast().servedBy(peer, Worker.class, merge));
                remote.add(merge.source(readers.getLast()));
            });
            open.merge(own, remote, new Delivery(sink, selection));
        } catch (ProblemException e) {
            if (e.category() == Category.INTERNAL && readers.stream().noneMatch(PipeEnd::isBroken)) {
                suspects.add(self.storage());
            }
            throw e;
        } finally {
            readers.forEach(PipeReader::close);
        }
    }

    @Override
    public void close() {
        lease.close();
    }

    /** Counts what a sink has had, and keeps it from getting that again. */
    private static final class ResumingSink implements Sink {
        private final Sink sink;
        long delivered;
        long toDrop;

        /** Stays set if the sink itself has failed, which no other copy can mend. */
        boolean writing;

        ResumingSink(Sink sink) {
            this.sink = sink;
        }

        @Override
        public void write(Region region, long from, int length) throws IOException {
            int dropped = (int) Math.min(toDrop, length);
            toDrop -= dropped;
            if (dropped < length) {
                writing = true;
                sink.write(region, from + dropped, length - dropped);
                writing = false;
                delivered += length - dropped;
            }
        }

        @Override
        public boolean takesFrames() {
            return sink.takesFrames();
        }

        @Override
        public boolean isFull() {
            return sink.isFull();
        }
    }
}
