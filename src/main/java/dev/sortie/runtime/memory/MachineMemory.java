package dev.sortie.runtime.memory;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.apache.commons.io.function.Uncheck;

/**
 * Tells whether the machine is about to run out of memory, as when several processes each budget half of it. The JDK reports
 * only the free memory, which leaves out the page cache, so this reads Linux's estimate of what is available. Not thread-safe.
 */
final class MachineMemory implements BooleanSupplier {
    private static final Path MEMINFO = Path.of("/proc/meminfo");

    /** What processes can take between two readings, and then keep until they have spilled, must fit in this margin. */
    private static final long MAX_MARGIN_KB = 2 << 20;

    private static final Duration READ_EVERY = Duration.ofMillis(50);

    /** Other systems have no such file, and a sandbox may hide it. */
    private final boolean isKnown = Files.isReadable(MEMINFO);

    private long nextReading = System.nanoTime();
    private boolean isShort;

    @Override
    public boolean getAsBoolean() {
        if (isKnown && System.nanoTime() - nextReading >= 0) {
            nextReading = System.nanoTime() + READ_EVERY.toNanos();
            isShort = isShort(Uncheck.get(() -> Files.readAllLines(MEMINFO)));
        }
        return isShort;
    }

    static boolean isShort(List<String> meminfo) {
        return kilobytes(meminfo, "MemAvailable:") < Math.min(kilobytes(meminfo, "MemTotal:") / 8, MAX_MARGIN_KB);
    }

    private static long kilobytes(List<String> meminfo, String field) {
        return meminfo.stream()
                .filter(line -> line.startsWith(field))
                .mapToLong(line -> Long.parseLong(
                        line.substring(field.length(), line.lastIndexOf(" kB")).strip()))
                .findFirst()
                .orElse(Long.MAX_VALUE);
    }
}
