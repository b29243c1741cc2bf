package dev.sortie.cluster.consensus;

import com.fasterxml.jackson.annotation.JsonIgnore;
import io.microraft.RaftEndpoint;
import java.util.UUID;

/**
 * A member of the Raft group.
 *
 * @param replica where its messages go
 * @param uuid new with each log file
 */
public record Member(String replica, UUID uuid) implements RaftEndpoint {
    @Override
    @JsonIgnore
    public Object getId() {
        return replica;
    }
}
