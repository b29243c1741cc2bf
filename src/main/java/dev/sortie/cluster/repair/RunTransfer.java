package dev.sortie.cluster.repair;

import dev.sortie.cluster.peer.Endpoint;
import dev.sortie.cluster.peer.Peer;
import dev.sortie.cluster.peer.PeerClient;
import dev.sortie.cluster.peer.PeerServer;
import dev.sortie.cluster.peer.ResponseReader;
import dev.sortie.cluster.peer.ResponseWriter;
import dev.sortie.engine.Engine;
import dev.sortie.memory.Lease;
import dev.sortie.memory.Region;
import dev.sortie.problem.ProblemException;
import dev.sortie.store.FileKind;
import dev.sortie.store.Run;
import dev.sortie.store.RunReader;
import dev.sortie.store.Storage;
import java.nio.ByteBuffer;
import java.util.UUID;

/** Fetches run files from other replicas, and serves its own to them. A file gets its name only once it is checked and synced. */
public final class RunTransfer {
    private static final Endpoint<Run, Boolean> FILE = new Endpoint<>("/v1/run", Run.class, Boolean.class);
    private static final Endpoint<Run, Boolean> VERIFY = new Endpoint<>("/v1/verify", Run.class, Boolean.class);
    private static final int BUFFER = 256 << 10;

    private final Engine engine;
    private final Storage storage;
    private final PeerClient client;

    public RunTransfer(Engine engine, PeerClient client, PeerServer server) {
        this.engine = engine;
        this.storage = engine.storage();
        this.client = client;
        server.stream(FILE, (_, run, response) -> send(run, response));
        server.answer(VERIFY, (_, run) -> verify(run));
    }

    private void send(Run run, ResponseWriter response) {
        try (Lease lease = admit(run);
                Storage.FileReader file = storage.open(FileKind.RUN, run.id())) {
            Region buffer = lease.allocate(bufferSize(run));
            for (long at = 0; at < file.size(); at += buffer.size()) {
                ByteBuffer bytes = buffer.view(0, (int) Math.min(buffer.size(), file.size() - at));
                file.read(bytes, at);
                response.data(bytes.flip());
            }
        }
    }

    /** Leaves this replica with a good copy of the run, or as it was. */
    @SuppressWarnings("FutureReturnValueIgnored") // The holder marks its copy if that is damaged.
    void fetch(Peer holder, Run run, PeerClient.Wait wait) {
        storage.checkRoom(run.fileSize());
        UUID draft = UUID.randomUUID();
        try (Lease lease = admit(run)) {
            Region buffer = lease.allocate(bufferSize(run));
            try (ResponseReader<Boolean> source = client.open(holder, FILE, run, wait);
                    Storage.FileWriter file = storage.create(FileKind.DRAFT, draft)) {
                for (int left; (left = source.nextData()) >= 0; ) {
                    while (left > 0) {
                        ByteBuffer bytes = buffer.view(0, (int) Math.min(buffer.size(), left));
                        left -= bytes.remaining();
                        source.read(bytes);
                        file.write(bytes.flip());
                    }
                }
            }
            try (RunReader copy = new RunReader(storage.open(FileKind.DRAFT, draft), run)) {
                copy.verify(buffer);
            } catch (ProblemException damaged) {
                client.callAsync(holder, VERIFY, run, PeerClient.Wait.UNTIL_LOST);
                throw damaged;
            }
            storage.publish(draft, run.id());
        } finally {
            storage.delete(FileKind.DRAFT, draft);
        }
    }

    /** Reads this replica's copy through, and tells whether it is good. It is marked as damaged, or no longer, accordingly. */
    boolean verify(Run run) {
        try (Lease lease = admit(run)) {
            Region buffer = lease.allocate(bufferSize(run));
            try (RunReader copy = new RunReader(storage, run)) {
                copy.verify(buffer);
            } catch (ProblemException damaged) {
                return false;
            }
        }
        storage.unmarkDamaged(run.id());
        return true;
    }

    private Lease admit(Run run) {
        return engine.budget().admitHelper(bufferSize(run));
    }

    private static long bufferSize(Run run) {
        return Math.max(run.largestBlock(), Math.min(BUFFER, run.fileSize()));
    }
}
