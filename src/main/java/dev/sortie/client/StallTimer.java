package dev.sortie.client;

import dev.sortie.io.BulkInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpTimeoutException;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * Fails a call when no byte has been sent or received for {@code limit}. Time spent waiting for a slow input, or for a
 * slow consumer of the result, does not count. The timeout of the JDK's client cannot do this: it bounds a whole upload,
 * and does not cover a response's body.
 */
public final class StallTimer {
    private static final ScheduledThreadPoolExecutor ALARMS =
            new ScheduledThreadPoolExecutor(1, Thread.ofPlatform().daemon().factory());

    static {
        ALARMS.setRemoveOnCancelPolicy(true);
    }

    private final Duration limit;
    private volatile long lastMove = System.nanoTime();
    private volatile boolean readingInput;
    private volatile boolean expired;

    /** Thrown when the limit has passed. */
    public static final class Stall extends HttpTimeoutException {
        private static final long serialVersionUID = 1;

        Stall(Duration limit) {
            super("Nothing was sent or received for " + limit.toSeconds() + " s.");
        }
    }

    StallTimer(Duration limit) {
        this.limit = limit;
    }

    /** Wraps a request's body. The HTTP client reads more only after it has sent the last read, so a read is progress. */
    InputStream sending(InputStream input) {
        return new BulkInputStream() {
            @Override
            public int read(byte[] bytes, int from, int length) throws IOException {
                readingInput = true;
                try {
                    return input.read(bytes, from, length);
                } finally {
                    lastMove = System.nanoTime();
                    readingInput = false;
                }
            }
        };
    }

    /** Waits for the response's headers, for as long as the upload makes progress. */
    <T> T await(Future<T> response) throws IOException, InterruptedException {
        try {
            for (long left = nanosLeft(); left > 0; left = nanosLeft()) {
                try {
                    return response.get(left, TimeUnit.NANOSECONDS);
                } catch (TimeoutException _) {
                    // Bytes may have moved meanwhile.
                }
            }
            throw new Stall(limit);
        } catch (ExecutionException e) {
            throw e.getCause() instanceof IOException cause ? cause : new IOException(e.getCause());
        } finally {
            if (!response.isDone()) {
                response.cancel(true);
            }
        }
    }

    private long nanosLeft() {
        return limit.toNanos() - (readingInput ? 0 : System.nanoTime() - lastMove);
    }

    /** Wraps a response's body. A read that blocks for {@code limit} is aborted by closing the stream. */
    InputStream receiving(InputStream body) {
        return new BulkInputStream() {
            @Override
            public int read(byte[] bytes, int from, int length) throws IOException {
                Future<?> alarm = ALARMS.schedule(this::expire, limit.toNanos(), TimeUnit.NANOSECONDS);
                try {
                    int count = body.read(bytes, from, length);
                    if (expired) {
                        throw new Stall(limit);
                    }
                    return count;
                } catch (IOException e) {
                    throw expired ? new Stall(limit) : e;
                } finally {
                    alarm.cancel(false);
                }
            }

            private boolean expire() throws IOException {
                expired = true;
                body.close();
                return true;
            }

            @Override
            public void close() throws IOException {
                body.close();
            }
        };
    }
}
