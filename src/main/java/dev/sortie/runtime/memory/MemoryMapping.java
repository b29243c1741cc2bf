package dev.sortie.runtime.memory;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.sortie.runtime.os.Libc;
import java.lang.invoke.MethodHandle;

/**
 * An anonymous {@code mmap} range, which uses memory only where it has been written. This lets a buffer grow in place.
 * The JDK's arenas cannot do that, because they zero everything they allocate.
 */
final class MemoryMapping {
    /** A multiple of every page size in use. */
    static final long PAGE = 64 << 10;

    private static final int READ_WRITE = 0x3;
    private static final int PRIVATE_ANONYMOUS_UNRESERVED = Libc.LINUX ? 0x4022 : 0x1042;
    private static final int FIXED = 0x10;
    private static final int HUGE_PAGES = 14;
    private static final int NO_HUGE_PAGES = 15;

    /** Huge pages make page faults four times cheaper per byte, but would round each small buffer up to 2 MiB. */
    static final long SMALL_PAGES_UP_TO = 4 << 20;

    private static final MethodHandle MMAP =
            Libc.function("mmap", JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_INT, JAVA_INT, JAVA_INT, JAVA_LONG);
    private static final MethodHandle MUNMAP = Libc.function("munmap", JAVA_INT, JAVA_LONG, JAVA_LONG);
    private static final MethodHandle MADVISE = Libc.function("madvise", JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_INT);

    final long address;
    final long capacity;

    /** The bytes charged to a reservation. Guarded, like {@link #resident}, by the budget's lock. */
    long used;

    /** The bytes that may have been written, and so may take memory. Never less than {@link #used}. */
    long resident;

    /** One more page than the capacity is mapped, so that a word can be read at the very end. */
    MemoryMapping(long capacity) {
        this.capacity = capacity;
        this.address = map(0, capacity + PAGE, 0);
        advise();
    }

    /** Returns all pages from {@code offset} on to the operating system. */
    void discardFrom(long offset) {
        long start = Math.ceilDiv(offset, PAGE) * PAGE;
        map(address + start, capacity + PAGE - start, FIXED);
        advise();
        resident = offset;
    }

    void unmap() {
        Libc.call(() -> (int) MUNMAP.invokeExact(address, capacity + PAGE));
    }

    /** Asks for huge pages beyond the first few megabytes. Only a hint, so failure is ignored. */
    private void advise() {
        madvise(0, Math.min(capacity + PAGE, SMALL_PAGES_UP_TO), NO_HUGE_PAGES);
        madvise(SMALL_PAGES_UP_TO, capacity - SMALL_PAGES_UP_TO, HUGE_PAGES);
    }

    private void madvise(long offset, long length, int advice) {
        if (Libc.LINUX && length > 0) {
            Libc.call(() -> (int) MADVISE.invokeExact(address + offset, length, advice));
        }
    }

    private static long map(long at, long size, int flags) {
        long mapped = Libc.call(
                () -> (long) MMAP.invokeExact(at, size, READ_WRITE, PRIVATE_ANONYMOUS_UNRESERVED | flags, -1, 0L));
        if (mapped == -1) {
            throw new OutOfMemoryError("The system refused " + size + " bytes of address space");
        }
        return mapped;
    }
}
