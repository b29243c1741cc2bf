package dev.sortie.testing;

import java.io.IOException;

/** The three replicas that test classes share. Tests leave them running, with no jobs, and add or wipe none. */
public final class SharedFleet {
    private static Fleet fleet;

    private SharedFleet() {}

    public static synchronized Fleet get() throws IOException {
        if (fleet == null) {
            fleet = Fleet.start(3);
        }
        return fleet;
    }
}
