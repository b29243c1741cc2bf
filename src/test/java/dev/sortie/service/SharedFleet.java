package dev.sortie.service;

import java.io.IOException;

/** The three replicas that test classes share. Tests leave them running, with no jobs, and add or wipe none. */
final class SharedFleet {
    private static Fleet fleet;

    private SharedFleet() {}

    static synchronized Fleet get() throws IOException {
        if (fleet == null) {
            fleet = Fleet.start(3);
        }
        return fleet;
    }
}
