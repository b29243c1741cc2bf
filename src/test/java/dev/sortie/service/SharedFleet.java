package dev.sortie.service;

import java.io.IOException;

/** The three replicas that test classes share. Tests leave them running, and with no jobs. */
final class SharedFleet {
    private static Fleet fleet;

    private SharedFleet() {}

    static synchronized Fleet get() throws IOException {
        if (fleet == null) {
            fleet = new Fleet(3, 1);
        }
        return fleet;
    }
}
