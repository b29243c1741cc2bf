package dev.sortie.server.connection;

import static java.util.Objects.requireNonNull;

import dev.sortie.runtime.error.ErrorCode;
import jakarta.servlet.ServletOutputStream;
import jakarta.servlet.ServletRequest;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import org.apache.commons.io.input.ProxyInputStream;

/**
 * Holds one request's client to the minimum rate. The client starts with the grace time as credit. Time spent in a read
 * or write uses credit up, and bytes earn it back, but never beyond the grace time, so a fast start buys no slow end.
 * A call that never returns is ended by the socket's timeout. One thread at a time may use it.
 */
public final class MinRateGuard {
    static final String ATTRIBUTE = MinRateGuard.class.getName();

    /** A write returns only when all of it is sent, so a long one is judged piece by piece. */
    private static final int LARGEST_WRITE = 128 << 10;

    private final long bytesPerSecond;
    private final double graceSeconds;
    private double creditSeconds;

    MinRateGuard(TimeoutSettings settings) {
        this.bytesPerSecond = settings.minRate().toBytes();
        this.graceSeconds = settings.minRateGrace().toMillis() / 1e3;
        this.creditSeconds = graceSeconds;
    }

    public static MinRateGuard of(ServletRequest request) {
        return (MinRateGuard) requireNonNull(request.getAttribute(ATTRIBUTE));
    }

    /** The same bytes, from a stream that throws a problem once they come too slowly. */
    public InputStream watch(InputStream body) {
        return new ProxyInputStream(body) {
            private long start;

            @Override
            protected void beforeRead(int wanted) {
                start = System.nanoTime();
            }

            @Override
            protected void afterRead(int count) {
                if (count > 0) {
                    account(start, count);
                }
            }
        };
    }

    /** Writes all the bytes, or throws a problem once they are taken too slowly. */
    public void write(ByteBuffer bytes, ServletOutputStream stream) throws IOException {
        while (bytes.hasRemaining()) {
            int count = Math.min(bytes.remaining(), LARGEST_WRITE);
            long start = System.nanoTime();
            stream.write(bytes.slice(bytes.position(), count));
            bytes.position(bytes.position() + count);
            account(start, count);
        }
    }

    private void account(long startNanos, int bytes) {
        if (bytesPerSecond == 0) {
            return;
        }
        double waited = (System.nanoTime() - startNanos) / 1e9;
        creditSeconds = Math.min(graceSeconds, creditSeconds - waited + (double) bytes / bytesPerSecond);
        if (creditSeconds < 0) {
            throw ErrorCode.TRANSFER_TOO_SLOW
                    .because("The transfer was slower than " + bytesPerSecond
                            + " bytes a second. If a slow program makes the input, save it to a file and send that.")
                    .pastLimit(bytesPerSecond);
        }
    }
}
