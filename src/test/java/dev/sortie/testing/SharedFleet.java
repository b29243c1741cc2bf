package dev.sortie.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.springframework.util.FileSystemUtils;

/** The three replicas that test classes share. Tests leave them running, with no jobs, and add or wipe none. */
public final class SharedFleet {
    /** The directory of their store {@code lake}, in which each test uses names of its own. */
    public static final Path LAKE = Path.of("target", "fleet-lake").toAbsolutePath();

    private static Fleet fleet;

    private SharedFleet() {}

    public static synchronized Fleet get() throws IOException {
        if (fleet == null) {
            FileSystemUtils.deleteRecursively(LAKE);
            Files.createDirectories(LAKE);
            fleet = Fleet.start(
                    3,
                    (replica, _) ->
                            replica.with("sortie.stores.lake.url", LAKE.toUri()).with("sortie.task-size", "256KB"));
        }
        return fleet;
    }
}
