package dev.sortie.cluster.consensus;

import dev.sortie.engine.storage.Storage;
import dev.sortie.io.Disk;
import dev.sortie.runtime.error.FatalHandler;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.Random;
import java.util.UUID;
import java.util.function.BooleanSupplier;

/**
 * All that a replica's {@link Consensus} needs from outside.
 *
 * @param replica the lasting id of its data directories
 * @param directory where the log file lies
 * @param isDiskFull asked when the log cannot be written. A full disk is waited out, and any other failure is fatal.
 * @param snapshotInterval the entries between two snapshots
 */
public record ConsensusContext(
        String replica,
        EventLoop loop,
        Network network,
        Disk disk,
        Path directory,
        BooleanSupplier isDiskFull,
        FatalHandler fatal,
        Random random,
        int snapshotInterval) {

    /**
     * Small, because a leader finds a follower's last matching entry by one round trip per entry since the snapshot.
     */
    private static final int DEFAULT_SNAPSHOT_INTERVAL = 2000;

    public static ConsensusContext of(Storage storage, EventLoop loop, Network network, FatalHandler fatal) {
        return new ConsensusContext(
                storage.id(),
                loop,
                network,
                storage.disk(),
                storage.mainDirectory(),
                storage::isAnyVolumeFull,
                fatal,
                new SecureRandom(),
                DEFAULT_SNAPSHOT_INTERVAL);
    }

    UUID newId() {
        return new UUID(random.nextLong(), random.nextLong());
    }

    Member newMember() {
        return new Member(replica, newId());
    }
}
