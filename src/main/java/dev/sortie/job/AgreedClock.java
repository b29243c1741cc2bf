package dev.sortie.job;

import java.time.Instant;

/** The time, as an interval, since replicas may disagree. A job is dated by its end, and expires by its start. Thread-safe. */
public interface AgreedClock {
    /** It is at least this late. */
    Instant earliest();

    /** It is no later than this. */
    Instant latest();
}
