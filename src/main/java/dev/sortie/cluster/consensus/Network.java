package dev.sortie.cluster.consensus;

import java.util.Set;

/** Sends messages to other replicas, which are addressed by the ids of their data directories. */
public interface Network {
    /** Never blocks. The message may be lost, late, repeated or overtaken. */
    void send(String replica, Envelope envelope);

    /** The other replicas that are thought to be up. */
    Set<String> present();

    /** The replicas that are up but leaving the cluster, this one included if it is. */
    Set<String> leaving();
}
