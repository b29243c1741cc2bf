package dev.sortie.cluster.repair;

import dev.sortie.cluster.peer.Endpoint;
import dev.sortie.cluster.peer.Peer;
import dev.sortie.cluster.peer.PeerClient;
import dev.sortie.cluster.peer.PeerServer;
import dev.sortie.cluster.peer.ResponseReader;
import dev.sortie.cluster.peer.ResponseWriter;
import dev.sortie.engine.Engine;
import dev.sortie.engine.run.Run;
import dev.sortie.engine.run.RunVerifier;
import dev.sortie.engine.storage.FileKind;
import dev.sortie.engine.storage.Storage;
import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.ProblemException;
import dev.sortie.runtime.memory.MemoryReservation;
import dev.sortie.runtime.memory.NativeBuffer;
import java.nio.ByteBuffer;
import java.util.UUID;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Transfers run files between replicas. A fetched file gets its final name only once it is verified and synced. */
public record RunTransfer(Engine engine, Storage storage, PeerClient client) {
    private static final Logger LOG = LoggerFactory.getLogger(RunTransfer.class);
    private static final Endpoint<Run, Boolean> FILE = new Endpoint<>("/v1/run", Run.class, Boolean.class);
    private static final Endpoint<Run, Boolean> VERIFY = new Endpoint<>("/v1/verify", Run.class, Boolean.class);
    private static final int BUFFER = 256 << 10;

    public void serveOn(PeerServer server) {
        server.stream(FILE, (_, run, response) -> send(run, response));
        server.answer(VERIFY, (_, run) -> verify(run));
    }

    /** Sends the index first, so that the receiver can check each block as it passes. */
    private void send(Run run, ResponseWriter response) {
        try (MemoryReservation reservation = admit(run);
                Storage.FileReader file = storage.open(FileKind.RUN, run.id())) {
            response.data(readIndex(file, run));
            readUpToIndex(file, run, reservation, response::data);
        }
    }

    /** Fetches a verified copy of {@code run}. On a failure, nothing changes on this replica. */
    @SuppressWarnings("FutureReturnValueIgnored") // The holder marks its copy if that is damaged.
    void fetch(Peer holder, Run run, PeerClient.Wait wait) {
        storage.quota().checkRoom(run.fileSize());
        UUID draft = UUID.randomUUID();
        try (MemoryReservation reservation = admit(run)) {
            try (ResponseReader<Boolean> source = client.open(holder, FILE, run, wait);
                    Storage.FileWriter file = storage.create(FileKind.DRAFT, draft)) {
                if (!receive(source, run, reservation.allocate(bufferSize(run)), file)) {
                    client.callAsync(holder, VERIFY, run, PeerClient.Wait.UNTIL_LOST);
                    throw ErrorCode.DATA_DAMAGED.because("A copy of stored data arrived damaged.");
                }
            }
            storage.publish(draft, run.id());
        } finally {
            storage.delete(FileKind.DRAFT, draft);
        }
    }

    /** Writes the file, and tells whether it is intact. */
    private static boolean receive(ResponseReader<?> source, Run run, NativeBuffer buffer, Storage.FileWriter file) {
        if (source.nextData() != run.indexSize()) {
            return false;
        }
        ByteBuffer index = ByteBuffer.allocate(run.indexSize());
        source.read(index);
        RunVerifier verifier = new RunVerifier(run, index.flip());
        for (int length; (length = source.nextData()) >= 0; ) {
            ByteBuffer bytes = buffer.view(0, length);
            source.read(bytes);
            verifier.update(bytes.flip());
            file.write(bytes);
        }
        file.write(index);
        return verifier.isIntact();
    }

    /** Verifies the local copy of {@code run}, updates its damaged mark, and returns whether it is intact. */
    boolean verify(Run run) {
        try (MemoryReservation reservation = admit(run)) {
            if (isIntact(run, reservation)) {
                storage.unmarkDamaged(run.id());
                return true;
            }
        }
        LOG.error("The run {} is damaged", run.id());
        storage.markDamaged(run.id());
        return false;
    }

    private boolean isIntact(Run run, MemoryReservation reservation) {
        try (Storage.FileReader file = storage.open(FileKind.RUN, run.id())) {
            RunVerifier verifier = new RunVerifier(run, readIndex(file, run));
            readUpToIndex(file, run, reservation, verifier::update);
            return verifier.isIntact() && file.size() == run.fileSize();
        } catch (ProblemException unreadable) {
            return false;
        }
    }

    private static ByteBuffer readIndex(Storage.FileReader file, Run run) {
        ByteBuffer index = ByteBuffer.allocate(run.indexSize());
        file.read(index, run.fileSize() - run.indexSize());
        return index.flip();
    }

    private static void readUpToIndex(
            Storage.FileReader file, Run run, MemoryReservation reservation, Consumer<ByteBuffer> reader) {
        NativeBuffer buffer = reservation.allocate(bufferSize(run));
        for (long at = 0, end = run.fileSize() - run.indexSize(); at < end; at += buffer.size()) {
            ByteBuffer bytes = buffer.view(0, (int) Math.min(buffer.size(), end - at));
            file.read(bytes, at);
            reader.accept(bytes.flip());
        }
    }

    private MemoryReservation admit(Run run) {
        return engine.budget().admitHelper(bufferSize(run) + run.indexSize());
    }

    private static long bufferSize(Run run) {
        return Math.min(BUFFER, run.fileSize());
    }
}
