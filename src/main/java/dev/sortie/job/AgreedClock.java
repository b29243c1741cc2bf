package dev.sortie.job;

import java.time.Instant;

/**
 * The time as an interval, since replicas' clocks may differ. A job is dated by {@link #latest} and expires by {@link
 * #earliest}, so it never expires early. Thread-safe.
 */
public interface AgreedClock {
    Instant earliest();

    Instant latest();
}
