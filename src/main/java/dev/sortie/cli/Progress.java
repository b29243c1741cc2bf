package dev.sortie.cli;

import dev.sortie.runtime.os.Libc;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/** A progress bar on standard error, shown only on a terminal and after a short delay. Thread-safe. */
final class Progress implements AutoCloseable {
    private static final Duration FIRST_SHOWN_AFTER = Duration.ofMillis(500);
    private static final Duration REDRAWN_EVERY = Duration.ofMillis(100);
    private static final int WIDTH = 30;
    private static final String CLEAR_LINE = "\r\033[K";
    private static final int STANDARD_INPUT = 0;
    private static final int STANDARD_ERROR = 2;

    private final AtomicLong done = new AtomicLong();
    private String step = "";
    private long total;
    private boolean mayMixWithRecords;
    private boolean polled;
    private boolean shown;
    private boolean closed;

    private Progress() {}

    static Progress start() {
        Progress progress = new Progress();
        Thread.ofPlatform().name("sortie-progress").daemon().start(progress::keepDrawing);
        return progress;
    }

    /** Starts a step that will process {@code bytes} bytes, or -1 if the size is unknown. */
    synchronized void begin(String newStep, long bytes) {
        step = newStep;
        total = bytes;
        done.set(0);
    }

    /** Starts the step that writes the result. Unless {@code target} is a file the bar stops, as it could mix with records. */
    synchronized void beginWriting(String newStep, long bytes, CommandOutput target) {
        begin(newStep, bytes);
        mayMixWithRecords = !target.isSeekable();
        clear();
    }

    /** Shows how far a server has got. {@code ofBytes} is as for {@link #begin}. */
    synchronized void set(String newStep, long bytes, long ofBytes) {
        begin(newStep, ofBytes);
        advance(bytes);
        polled = true;
    }

    /** Whether anyone sees the bar now. */
    synchronized boolean isShown() {
        return shown;
    }

    void advance(long bytes) {
        done.addAndGet(bytes);
    }

    /** Counts the remaining bytes as done, and returns the same buffer. */
    ByteBuffer count(ByteBuffer bytes) {
        advance(bytes.remaining());
        return bytes;
    }

    /** Says on standard error how many records {@code --invalid drop} has left out, if any. */
    synchronized void reportDropped(long records) {
        if (records > 0) {
            close();
            System.err.println("sortie: left out " + records + (records == 1 ? " invalid record" : " invalid records"));
        }
    }

    private void keepDrawing() {
        LockSupport.parkNanos(FIRST_SHOWN_AFTER.toNanos());
        if (isTerminal(STANDARD_ERROR) && closeOnExit()) {
            boolean typed = isTerminal(STANDARD_INPUT);
            while (draw(typed)) {
                LockSupport.parkNanos(REDRAWN_EVERY.toNanos());
            }
        }
    }

    /** Erases the bar on Ctrl-C. Returns false if the JVM is already shutting down. */
    private boolean closeOnExit() {
        try {
            Runtime.getRuntime().addShutdownHook(new Thread(this::close));
            return true;
        } catch (IllegalStateException _) {
            return false;
        }
    }

    /** Returns whether to keep drawing. If {@code typed}, the user may be typing the input, so small counts are hidden. */
    private synchronized boolean draw(boolean typed) {
        if (closed || mayMixWithRecords) {
            return false;
        }
        long bytes = done.get();
        if (total > 0) {
            long capped = Math.min(bytes, total);
            int filled = (int) (capped * WIDTH / total);
            show("%s [%s%s] %d%%"
                    .formatted(step, "#".repeat(filled), " ".repeat(WIDTH - filled), capped * 100 / total));
        } else if (polled && bytes < 1_000_000) {
            show(step);
        } else if (!typed || bytes >= 1_000_000) {
            show(step + " " + bytes / 1_000_000 + " MB");
        }
        return true;
    }

    private void show(String line) {
        System.err.print(CLEAR_LINE + line);
        shown = true;
    }

    private void clear() {
        if (shown) {
            System.err.print(CLEAR_LINE);
            shown = false;
        }
    }

    /** Calls isatty(3), because the JDK can only test standard input and output together. */
    private static boolean isTerminal(int descriptor) {
        MethodHandle isatty = Libc.function("isatty", ValueLayout.JAVA_INT, ValueLayout.JAVA_INT);
        return Libc.call(() -> (int) isatty.invokeExact(descriptor)) == 1;
    }

    @Override
    public synchronized void close() {
        clear();
        closed = true;
    }
}
