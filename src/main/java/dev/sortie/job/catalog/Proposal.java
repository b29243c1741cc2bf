package dev.sortie.job.catalog;

import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A command as it stands in the log.
 *
 * @param session null for {@code Join} and {@code NoOp}, which are harmless to repeat
 * @param floor the proposer waits for no outcome below this sequence number, so those are forgotten and never applied
 */
public record Proposal(@Nullable UUID session, long sequence, long floor, Command command) {
    public static Proposal withoutSession(Command command) {
        return new Proposal(null, 0, 0, command);
    }
}
