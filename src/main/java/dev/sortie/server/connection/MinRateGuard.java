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
 * Enforces the minimum transfer rate on one request, with a token bucket measured in seconds. The credit starts at {@code
 * grace}. After each read or write, {@code credit = min(grace, credit - secondsBlocked + bytes / minRate)}, and the
 * request fails if it is negative. The cap keeps a fast start from paying for a slow end. A call that never returns is
 * ended by the socket's timeout instead. For one thread at a time.
 */
public final class MinRateGuard {
    static final String ATTRIBUTE = MinRateGuard.class.getName();

    /** A write blocks until all is sent, so a large one is split to check the rate in between. */
    private static final int MAX_WRITE = 128 << 10;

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

    /** Wraps {@code body} in a stream that throws {@code TRANSFER_TOO_SLOW} if the client sends too slowly. */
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

    /** Writes all remaining bytes, or throws {@code TRANSFER_TOO_SLOW} if the client reads too slowly. */
    public void write(ByteBuffer bytes, ServletOutputStream stream) throws IOException {
        while (bytes.hasRemaining()) {
            int count = Math.min(bytes.remaining(), MAX_WRITE);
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
            String detail = "The transfer was slower than " + bytesPerSecond
                    + " bytes a second. If a slow program makes the input, save it to a file and send that.";
            throw ErrorCode.TRANSFER_TOO_SLOW.because(detail).pastLimit(bytesPerSecond);
        }
    }
}
