package dev.sortie.job.catalog;

import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A command in the log, with the session and sequence number that detect a duplicate.
 *
 * @param session null for {@code Join} and {@code NoOp}, which are harmless to repeat
 * @param floor the proposer's lowest pending sequence number. Lower ones are forgotten, and never applied again.
 */
public record Proposal(@Nullable UUID session, long sequence, long floor, Command command) {
    public static Proposal withoutSession(Command command) {
        return new Proposal(null, 0, 0, command);
    }
}
