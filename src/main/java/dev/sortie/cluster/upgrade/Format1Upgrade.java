package dev.sortie.cluster.upgrade;

import dev.sortie.cluster.membership.PeerHealth;
import dev.sortie.cluster.membership.PeerMonitor;
import dev.sortie.cluster.peer.Endpoint;
import dev.sortie.cluster.peer.PeerClient;
import dev.sortie.cluster.peer.PeerServer;
import dev.sortie.cluster.peer.ResponseReader;
import dev.sortie.engine.storage.FileKind;
import dev.sortie.engine.storage.Storage;
import dev.sortie.job.catalog.Catalog;
import dev.sortie.job.catalog.CatalogState;
import dev.sortie.job.catalog.Chunk;
import dev.sortie.job.catalog.Command;
import dev.sortie.job.model.JobName;
import dev.sortie.job.model.Manifest;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Imports the replicas' format 1 jobs, if any, and opens the new catalog. The first leader gathers the manifests of all
 * replicas, as any one may have missed a change. The files stay until then, so a crash only restarts the import.
 */
public final class Format1Upgrade {
    private static final Logger LOG = LoggerFactory.getLogger(Format1Upgrade.class);
    private static final Endpoint<Boolean, Format1Manifest> MANIFESTS =
            new Endpoint<>("/v1/format-1-manifests", Boolean.class, Format1Manifest.class);

    private final Storage storage;
    private final Catalog catalog;
    private final PeerMonitor peers;
    private final PeerClient client;
    private final int size;
    private volatile List<Format1Manifest> own;

    /** Reads this replica's manifests. {@code size} is the number of replicas that must answer. */
    public Format1Upgrade(
            Storage storage, Catalog catalog, PeerMonitor peers, PeerClient client, PeerServer server, int size)
            throws IOException {
        this.storage = storage;
        this.catalog = catalog;
        this.peers = peers;
        this.client = client;
        this.size = size;
        List<Format1Manifest> found = new ArrayList<>();
        for (UUID id : storage.list(FileKind.JOB)) {
            found.add(Format1Manifest.decode(storage.readWhole(FileKind.JOB, id))
                    .orElseThrow(() -> new IOException("The manifest " + FileKind.JOB.fileName(id)
                            + " is damaged. Restore it, or remove it and so give its job up")));
        }
        this.own = found;
        server.stream(MANIFESTS, (_, _, response) -> own.forEach(response::message));
    }

    /** On the leader: imports the jobs and opens the catalog, if enough replicas are there. */
    public void importJobs() {
        List<PeerHealth> others = peers.reachable();
        if (catalog.local().isOpen() || 1 + others.size() < size) {
            return;
        }
        Map<UUID, Format1Manifest> byJob = new HashMap<>();
        Consumer<Format1Manifest> add = manifest -> byJob.merge(manifest.job().uuid(), manifest, Format1Manifest::or);
        List<String> replicas = new ArrayList<>(List.of(storage.id()));
        own.forEach(add);
        for (PeerHealth other : others) {
            try (ResponseReader<Format1Manifest> response =
                    client.open(other.peer(), MANIFESTS, true, PeerClient.Wait.UNTIL_LOST)) {
                for (Format1Manifest manifest; (manifest = response.nextMessage()) != null; ) {
                    add.accept(manifest);
                }
            }
            replicas.add(other.peer().replica());
        }
        Map<JobName, Format1Manifest> byName = new HashMap<>();
        for (Format1Manifest manifest : byJob.values()) {
            byName.merge(manifest.job().name(), manifest, BinaryOperator.maxBy(Format1Manifest.AGE));
        }
        List<Manifest> jobs = byName.values().stream()
                .filter(manifest -> !manifest.isTombstone())
                .map(Format1Manifest::toManifest)
                .toList();
        Chunk.split(jobs).forEach(batch -> catalog.commit(new Command.Import(batch)));
        if (catalog.commit(new Command.Open(replicas)).changed() && !jobs.isEmpty()) {
            LOG.info("Imported {} jobs of format 1", jobs.size());
        }
    }

    /** Once the catalog is open, removes this replica's manifests. False if they stay, as their jobs are unknown. */
    public boolean finish() {
        CatalogState state = catalog.local();
        boolean known = state.hasImported(storage.id())
                || own.stream().allMatch(Format1Manifest::isTombstone)
                || own.stream()
                        .anyMatch(manifest ->
                                state.read(jobs -> jobs.find(manifest.job().uuid()) != null));
        if (known) {
            storage.markUpgraded();
            storage.list(FileKind.JOB).forEach(id -> storage.delete(FileKind.JOB, id));
            own = List.of();
        }
        return known;
    }
}
