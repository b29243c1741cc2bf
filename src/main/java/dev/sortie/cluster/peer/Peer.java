package dev.sortie.cluster.peer;

import java.net.InetSocketAddress;

/**
 * A process of a replica.
 *
 * @param name its address, as it was configured
 * @param replica the lasting id of its data directories
 * @param process new with each start
 * @param address of its peer port
 */
public record Peer(String name, String replica, String process, InetSocketAddress address) {}
