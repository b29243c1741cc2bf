package dev.sortie.cluster;

import dev.sortie.job.Contents;
import dev.sortie.job.HeldRun;
import dev.sortie.link.Call;
import dev.sortie.link.Node;
import dev.sortie.link.Peer;
import dev.sortie.link.Pipe;
import dev.sortie.link.PipeReader;
import dev.sortie.link.PipeWriter;
import dev.sortie.memory.Lease;
import dev.sortie.memory.Region;
import dev.sortie.problem.Category;
import dev.sortie.store.FileKind;
import dev.sortie.store.Run;
import dev.sortie.store.Storage;
import dev.sortie.watch.Phase;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.UUID;
import java.util.function.LongFunction;

/** Copies runs from one replica to another, byte for byte. */
final class Copies {
    private static final int SMALL_RUN = 64 << 10;

    private Copies() {}

    /** Sends the files of some runs down a pipe. */
    record Send(List<Run> runs, Pipe pipe) implements Call<Worker, Boolean> {
        @Override
        public Boolean serve(Worker worker) {
            try (Lease lease = worker.engine.budget().admitHelper(pipe.memory() + pipe.parcelSize());
                    PipeWriter writer = worker.node.pipes().writer(pipe, lease)) {
                writer.connect();
                Region buffer = lease.allocate(pipe.parcelSize());
                for (Run run : runs) {
                    try (Storage.FileReader file = worker.engine.storage().open(FileKind.RUN, run.id())) {
                        for (long at = 0; at < run.fileSize(); at += pipe.parcelSize()) {
                            ByteBuffer bytes = buffer.view(0, (int) Math.min(pipe.parcelSize(), run.fileSize() - at));
                            file.read(bytes, at);
                            writer.write(bytes.flip());
                        }
                    }
                }
                writer.finish();
            }
            return true;
        }

        @Override
        public boolean isWork() {
            return true;
        }
    }

    /** Fetches runs from the replica with this process id, for an attempt that is to commit them. */
    record Fetch(List<Run> runs, String process, UUID attempt) implements Call<Worker, Boolean> {
        @Override
        public Boolean serve(Worker worker) {
            fetch(worker, worker.node.peer(process), runs);
            runs.forEach(run -> worker.kept.put(run.id(), attempt));
            return true;
        }

        @Override
        public boolean isWork() {
            return true;
        }
    }

    /** Stores a small run that comes with the call, which is much quicker than a Jet job. */
    @SuppressWarnings("ArrayRecordComponent")
    record Keep(Run run, byte[] file, UUID attempt) implements Call<Worker, Boolean> {
        static Keep of(Storage storage, Run run, UUID attempt) {
            return new Keep(run, storage.readWhole(FileKind.RUN, run.id()), attempt);
        }

        @Override
        public Boolean serve(Worker worker) {
            write(worker, List.of(run), _ -> ByteBuffer.wrap(file));
            worker.kept.put(run.id(), attempt);
            return true;
        }

        @Override
        public boolean isWork() {
            return true;
        }
    }

    /** Has the next replicas copy runs that this one has just written, until there are so many copies. */
    static Contents spread(Worker worker, Contents contents, List<Run> fresh, int copies, UUID attempt) {
        fresh.forEach(run -> worker.kept.put(run.id(), attempt));
        if (copies == 1 || fresh.isEmpty()) {
            return contents;
        }
        List<Peer> holders = choose(worker.available(), copies);
        Call<Worker, Boolean> fetch = fresh.size() == 1 && fresh.getFirst().fileSize() <= SMALL_RUN
                ? Keep.of(worker.engine.storage(), fresh.getFirst(), attempt)
                : new Fetch(fresh, worker.local.process(), attempt);
        try (Phase.Span _ = Phase.COPY.enter()) {
            holders.stream()
                    .skip(1)
                    .map(peer -> worker.node.start(peer, Worker.class, fetch))
                    .toList()
                    .forEach(Node::await);
        }
        List<String> ids = holders.stream().map(Peer::storage).toList();
        return contents.withRuns(contents.runs().stream()
                .map(held -> fresh.contains(held.run()) ? new HeldRun(held.run(), ids) : held)
                .toList());
    }

    static List<Peer> choose(List<Peer> available, int copies) {
        if (available.size() < copies) {
            throw Category.UNAVAILABLE.because("The job is to be kept on " + copies + " replicas, but only "
                    + available.size() + " can take work. Try again shortly, or ask for fewer copies.");
        }
        return available.subList(0, copies);
    }

    /** Leaves this replica with synced copies of all the runs, or of none. */
    @SuppressWarnings("FutureReturnValueIgnored") // The call's failure breaks the pipe.
    static void fetch(Worker worker, Peer holder, List<Run> runs) {
        long bytes = runs.stream().mapToLong(Run::fileSize).sum();
        worker.engine.storage().checkRoom(bytes);
        Pipe pipe = worker.pipe(holder, worker.node.self(), bytes);
        try (Lease lease = worker.engine.budget().admitHelper(pipe.memory());
                PipeReader reader = worker.node.pipes().reader(pipe, lease)) {
            reader.servedBy(holder, Worker.class, new Send(runs, pipe));
            write(worker, runs, reader::next);
        }
    }

    /** Takes the files' bytes from a source that gives at least one, and up to as many as it is asked for. */
    private static void write(Worker worker, List<Run> runs, LongFunction<ByteBuffer> source) {
        Storage storage = worker.engine.storage();
        try {
            for (Run run : runs) {
                try (Storage.FileWriter file = storage.create(FileKind.RUN, run.id())) {
                    for (long left = run.fileSize(); left > 0; ) {
                        ByteBuffer next = source.apply(left);
                        left -= next.remaining();
                        file.write(next);
                    }
                }
            }
            storage.sync(FileKind.RUN, runs.stream().map(Run::id).toList());
        } catch (RuntimeException e) {
            runs.forEach(run -> worker.delete(run.id()));
            throw e;
        }
    }
}
