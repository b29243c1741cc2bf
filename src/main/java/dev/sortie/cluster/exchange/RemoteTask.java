package dev.sortie.cluster.exchange;

import dev.sortie.cluster.membership.PeerHealth;
import dev.sortie.cluster.peer.ResponseReader;
import dev.sortie.cluster.peer.ResponseWriter;
import dev.sortie.job.task.RunChange;
import dev.sortie.record.format.Block;
import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.ProblemException;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;

/** A task on another replica, as its coordinator sees it. Thread-safe, except for {@link #send}. */
final class RemoteTask {
    /** A block is sent with its offset and the lines before it. */
    private static final int BLOCK_HEADER = 2 * Long.BYTES;

    final PeerHealth worker;
    private final Task task;

    /** Completes when the worker has the memory for the task, and asks for it. */
    final CompletableFuture<ResponseWriter> connected = new CompletableFuture<>();

    final CompletableFuture<RunChange> result = new CompletableFuture<>();
    private final CompletableFuture<Boolean> inputEnded = new CompletableFuture<>();

    RemoteTask(PeerHealth worker, Task task) {
        this.worker = worker;
        this.task = task;
    }

    /** Answers the worker's request. The response stays open, for the coordinator to write to, until the input has ended. */
    void serve(ResponseWriter response) {
        response.message(task);
        response.flush();
        if (!connected.complete(response)) {
            throw withdrawn();
        }
        ProblemException.join(inputEnded);
    }

    void send(Block block) {
        ByteBuffer header = ByteBuffer.allocate(BLOCK_HEADER);
        header.putLong(block.offset()).putLong(block.linesBefore().orElseThrow());
        connected.resultNow().data(header.flip(), ByteBuffer.wrap(block.bytes(), 0, block.length()));
    }

    /** The worker's side of {@link #send}. */
    static boolean receive(ResponseReader<Task> input, Block block) {
        int frame = input.nextData();
        if (frame < 0) {
            return false;
        }
        ByteBuffer header = ByteBuffer.allocate(BLOCK_HEADER);
        input.read(header);
        int length = frame - BLOCK_HEADER;
        block.shrink();
        block.follows(header.getLong(Long.BYTES));
        if (length > block.capacity()) {
            block.grow(length);
        }
        input.read(ByteBuffer.wrap(block.bytes(), 0, length));
        block.filled(header.getLong(0), length);
        return true;
    }

    void endInput() {
        inputEnded.complete(true);
    }

    /** Fails the input, unless it has ended. The worker still reads the blocks sent, to find any earlier bad line. */
    void withdraw() {
        connected.completeExceptionally(withdrawn());
        inputEnded.completeExceptionally(withdrawn());
    }

    static ProblemException withdrawn() {
        return ErrorCode.UNAVAILABLE.because("Work on another replica was cancelled. Try again shortly.");
    }

    String owner() {
        return task.job().name().owner();
    }
}
