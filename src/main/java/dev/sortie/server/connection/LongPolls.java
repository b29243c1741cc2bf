package dev.sortie.server.connection;

import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import org.springframework.stereotype.Component;

/**
 * Limits the requests that wait for a job. Each holds a connection and a thread, even after its client has hung up, so
 * without a limit they could keep all other requests out for an hour.
 */
@Component
public final class LongPolls {
    /** The wait of a request beyond the limit. It is not zero, so that a client's loop does not spin. */
    private static final Duration BRIEF = Duration.ofSeconds(1);

    private final Semaphore slots = new Semaphore(0);

    void allow(int requests) {
        slots.release(requests);
    }

    /** Runs {@code poll} with the time that it may wait, which is at most {@code wanted}. */
    public <T> T run(Duration wanted, Function<Duration, T> poll) {
        if (wanted.compareTo(BRIEF) <= 0) {
            return poll.apply(wanted);
        }
        if (!slots.tryAcquire()) {
            return poll.apply(BRIEF);
        }
        try {
            return poll.apply(wanted);
        } finally {
            slots.release();
        }
    }
}
