package dev.sortie.job.catalog;

import java.util.SortedMap;
import java.util.TreeMap;

/** A registered replica, its highest {@link Proposal#floor}, and the outcomes it may still await, by sequence. */
public record Session(Registration replica, long floor, SortedMap<Long, Outcome> outcomes) {
    boolean isNew(Proposal proposal) {
        return proposal.sequence() >= floor && !outcomes.containsKey(proposal.sequence());
    }

    Session with(Proposal proposal, Outcome outcome) {
        long newFloor = Math.max(floor, proposal.floor());
        SortedMap<Long, Outcome> kept = new TreeMap<>(outcomes.tailMap(newFloor));
        kept.put(proposal.sequence(), outcome);
        return new Session(replica, newFloor, kept);
    }
}
