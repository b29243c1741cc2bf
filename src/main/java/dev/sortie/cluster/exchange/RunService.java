package dev.sortie.cluster.exchange;

import dev.sortie.cluster.peer.Endpoint;
import dev.sortie.cluster.peer.PeerServer;
import dev.sortie.cluster.peer.ResponseReader;
import dev.sortie.cluster.peer.ResponseWriter;
import dev.sortie.engine.Engine;
import dev.sortie.engine.limit.LimitSpec;
import dev.sortie.engine.merge.LocalRuns;
import dev.sortie.engine.run.Run;
import dev.sortie.engine.run.RunOffset;
import dev.sortie.engine.run.RunReader;
import dev.sortie.engine.run.RunSlice;
import dev.sortie.record.frame.FrameSource;
import dev.sortie.record.frame.SortPosition;
import dev.sortie.runtime.memory.MemoryReservation;
import dev.sortie.runtime.memory.NativeBuffer;
import java.io.IOException;
import java.util.List;
import java.util.function.Function;

/** Searches and merges this replica's runs for a download that another replica serves. Thread-safe. */
public record RunService(Engine engine) {
    static final Endpoint<PlaceRequest, SortPosition> PLACE =
            new Endpoint<>("/v1/place", PlaceRequest.class, SortPosition.class);
    static final Endpoint<LocateRequest, RunOffset[]> LOCATE =
            new Endpoint<>("/v1/locate", LocateRequest.class, RunOffset[].class);
    static final Endpoint<MergeRequest, Boolean> MERGE = new Endpoint<>("/v1/merge", MergeRequest.class, Boolean.class);

    private static final int DEFAULT_BLOCK = 128 << 10;

    /** The arguments of {@link SortedRuns#positionOf}. */
    record PlaceRequest(Run run, long record, boolean beforeGroup) {}

    /** The arguments of {@link SortedRuns#locate}. */
    record LocateRequest(SortPosition place, List<RunSlice> slices) {}

    /** Asks for the merge of some slices, as blocks of whole frames. */
    record MergeRequest(List<RunSlice> slices, LimitSpec selection) {
        /** No frame is larger than a block of its run. */
        int largestBlock() {
            long bytes =
                    slices.stream().mapToLong(slice -> slice.extent().offset()).sum();
            return (int) Math.min(bytes, Math.max(DEFAULT_BLOCK, Run.largestBlockOf(runsOf(slices))));
        }
    }

    public void serveOn(PeerServer server) {
        server.answer(PLACE, (_, request) -> place(request));
        server.answer(LOCATE, (_, request) -> locate(request).toArray(RunOffset[]::new));
        server.stream(MERGE, (_, request, response) -> merge(request, response));
    }

    private SortPosition place(PlaceRequest request) {
        return search(List.of(request.run), runs -> runs.positionOf(request.run, request.record, request.beforeGroup));
    }

    private List<RunOffset> locate(LocateRequest request) {
        return search(runsOf(request.slices), runs -> runs.locate(request.place, request.slices));
    }

    private <T> T search(List<Run> runs, Function<LocalRuns, T> query) {
        try (MemoryReservation reservation = engine.budget().admitHelper(Run.largestBlockOf(runs));
                LocalRuns open = engine.open(runs, reservation)) {
            return query.apply(open);
        }
    }

    private void merge(MergeRequest request, ResponseWriter response) throws IOException {
        if (request.slices().size() == 1 && request.selection().equals(LimitSpec.EVERYTHING)) {
            send(request.slices().getFirst(), request.largestBlock(), response);
            return;
        }
        List<Run> runs = runsOf(request.slices());
        int blockSize = request.largestBlock();
        try (MemoryReservation reservation =
                        engine.budget().admitHelper(engine.minReservationToMerge(request.slices()));
                LocalRuns open = engine.open(runs, reservation)) {
            open.merge(request.slices(), request.selection(), (frames, from, length) -> {
                for (long at = from, end = from + length; at < end; ) {
                    long size = end - at <= blockSize
                            ? end - at
                            : RunOffset.measure(frames, at, at + blockSize).offset();
                    response.data(frames.view(at, (int) size));
                    at += size;
                }
            });
        }
    }

    /** Sends the blocks of one slice as they are read, without looking at their frames. */
    private void send(RunSlice slice, int blockSize, ResponseWriter response) {
        int room = Math.max(blockSize, slice.run().largestBlock());
        try (MemoryReservation reservation = engine.budget().admitHelper(room);
                RunReader reader = new RunReader(engine.storage(), slice.run())) {
            NativeBuffer blocks = reservation.allocate(room);
            FrameSource frames = reader.frames(slice.from(), slice.to());
            for (int length; (length = frames.read(blocks, 0, room)) >= 0; ) {
                response.data(blocks.view(0, length));
            }
        }
    }

    /** Reads the response to a {@link #MERGE} request, on the replica that sent the request. */
    static FrameSource frames(MergeRequest request, ResponseReader<?> response) {
        int largestBlock = request.largestBlock();
        return new FrameSource() {
            // The length of the next block, once that has been read.
            private int pending;

            @Override
            public int largestBlock() {
                return largestBlock;
            }

            @Override
            public boolean isOneBlock() {
                return largestBlock < DEFAULT_BLOCK;
            }

            @Override
            public int read(NativeBuffer into, long at, int room) {
                int filled = 0;
                while ((pending = pending > 0 ? pending : response.nextData()) >= 0) {
                    if (pending > room - filled) {
                        return filled;
                    }
                    response.read(into.view(at + filled, pending));
                    filled += pending;
                    pending = 0;
                }
                return filled > 0 ? filled : -1;
            }
        };
    }

    private static List<Run> runsOf(List<RunSlice> slices) {
        return slices.stream().map(RunSlice::run).toList();
    }
}
