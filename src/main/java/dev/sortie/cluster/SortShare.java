package dev.sortie.cluster;

import static java.util.Objects.requireNonNull;

import dev.sortie.engine.Input;
import dev.sortie.format.Block;
import dev.sortie.job.Contents;
import dev.sortie.job.HeldRun;
import dev.sortie.job.Manifest;
import dev.sortie.job.ManifestFiles;
import dev.sortie.link.Call;
import dev.sortie.link.Pipe;
import dev.sortie.link.PipeReader;
import dev.sortie.link.PipeWriter;
import dev.sortie.memory.Lease;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.UUID;

/**
 * Has a replica sort the blocks that come down a pipe. Each is its offset, the lines before it and its length, as longs,
 * and then its bytes. An offset of {@link #ABANDON} says that another share has failed.
 *
 * @param manifest the job with the layout of this part, encoded
 */
@SuppressWarnings("ArrayRecordComponent")
record SortShare(byte[] manifest, int part, UUID attempt, Pipe pipe) implements Call<Worker, Contents> {
    private static final long ABANDON = -1;

    static void send(Block block, PipeWriter writer) {
        writer.writeLong(block.offset());
        writer.writeLong(block.linesBefore().orElseThrow());
        writer.writeLong(block.length());
        writer.write(ByteBuffer.wrap(block.bytes(), 0, block.length()));
    }

    /** The replica still checks what it has been sent, as an earlier line than the one that failed may be bad. */
    static void abandon(PipeWriter writer) {
        writer.writeLong(ABANDON);
    }

    @Override
    public Contents serve(Worker worker) throws IOException {
        Manifest settled = ManifestFiles.decode(manifest);
        Contents contents;
        try (Lease lease = worker.engine
                        .budget()
                        .admitHelper(worker.engine.settings().floor(-1) + pipe.memory());
                PipeReader reader = worker.node.pipes().reader(pipe, lease)) {
            reader.connect();
            Input input = new Input(block -> receive(reader, block), requireNonNull(settled.layout()), lease, -1);
            contents = worker.local.sortHere(input, settled.job(), part, _ -> {});
        }
        return Copies.spread(
                worker,
                contents,
                HeldRun.runsOf(contents.runs()),
                settled.job().request().copies(),
                attempt);
    }

    private static boolean receive(PipeReader reader, Block block) {
        if (!reader.hasMore()) {
            return false;
        }
        long offset = reader.readLong();
        if (offset == ABANDON) {
            throw Dealer.abandoned();
        }
        block.shrink();
        block.follows(reader.readLong());
        int length = (int) reader.readLong();
        if (length > block.capacity()) {
            block.grow(length);
        }
        reader.read(ByteBuffer.wrap(block.bytes(), 0, length));
        block.filled(offset, length);
        return true;
    }

    @Override
    public boolean isWork() {
        return true;
    }
}
