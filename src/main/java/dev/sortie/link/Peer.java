package dev.sortie.link;

import com.hazelcast.cluster.Member;

/** A replica in the cluster, which may be this one. */
public record Peer(Member member) {
    static final String NAME = "name";
    static final String STORAGE = "storage";
    static final String PROCESS = "process";

    /** Its address as it was configured. */
    public String name() {
        return member.getAttribute(NAME);
    }

    /** The lasting id of its data directories. */
    public String storage() {
        return member.getAttribute(STORAGE);
    }

    public String process() {
        return member.getAttribute(PROCESS);
    }

    public boolean isSelf() {
        return member.localMember();
    }
}
