package dev.sortie.testing;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.HashSet;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;

/** Hands out ports below the ephemeral range, so that no outgoing connection takes one while its service is down. */
public final class Ports {
    /** How far a replica's peer port lies above its member port. */
    public static final int PEER_OFFSET = 100;

    private static final Set<Integer> TAKEN = new HashSet<>();

    private Ports() {}

    /** A free port whose peer port is free too. Neither is handed out again. */
    public static synchronized int reserve() {
        return new Random()
                .ints(1000, 20_000, 32_000)
                .filter(port ->
                        IntStream.of(port, port + PEER_OFFSET).allMatch(each -> TAKEN.add(each) && isFree(each)))
                .findFirst()
                .orElseThrow();
    }

    private static boolean isFree(int port) {
        try (ServerSocket _ = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            return true;
        } catch (IOException inUse) {
            return false;
        }
    }
}
