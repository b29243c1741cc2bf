package dev.sortie.io;

import dev.sortie.runtime.memory.Swar;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;

/**
 * Reads a regular file by mapping a range and copying from it, which takes a third of the CPU time of {@code pread}. The
 * caller gets a copy, so a later change to the file cannot affect it. Each read has a mapping of its own, because
 * unmapping one that threads share deoptimizes whatever they are running.
 */
public final class MappedRead {
    /** Less than this does not repay the mapping. */
    private static final int MIN_LENGTH = 256 << 10;

    /** Short calls of {@link #copy} get it compiled sooner than one long loop. */
    private static final int STEP = 16 << 10;

    private static final ValueLayout.OfLong WORD = ValueLayout.JAVA_LONG_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);

    private MappedRead() {}

    /** Reads like {@link FileChannel#read(ByteBuffer, long)}. */
    public static int read(FileChannel file, byte[] bytes, int from, int length, long position) throws IOException {
        int count = length < MIN_LENGTH ? 0 : Math.clamp(file.size() - position, 0, length) & -Long.BYTES;
        boolean copied = count >= MIN_LENGTH && tryCopy(file, bytes, from, count, position);
        return copied ? count : file.read(ByteBuffer.wrap(bytes, from, length), position);
    }

    /** Returns false if the range cannot be mapped: some FUSE mounts refuse that, and the file may just have shrunk. */
    private static boolean tryCopy(FileChannel file, byte[] bytes, int from, int count, long position)
            throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment mapped;
            try {
                mapped = file.map(FileChannel.MapMode.READ_ONLY, position, count, arena);
            } catch (ClosedChannelException e) {
                throw e;
            } catch (IOException | UnsupportedOperationException refused) {
                return false;
            }
            for (int done = 0; done < count; done += STEP) {
                copy(mapped.asSlice(done, Math.min(STEP, count - done)), bytes, from + done);
            }
            // The JVM reports a fault in the copy only at its next system call. The rest of a last page reads as zeros.
            if (file.size() >= position + count) {
                return true;
            }
        } catch (InternalError fault) {
            throw new IOException("The file was cut short or could not be read", fault);
        }
        throw new IOException("The file was cut short while it was being read");
    }

    /**
     * The JIT vectorizes this. {@link MemorySegment#copy} is no faster, and on aarch64 Java 25 crashes in it if the file
     * is cut short.
     */
    private static void copy(MemorySegment source, byte[] target, int from) {
        int words = (int) source.byteSize() / Long.BYTES;
        for (int word = 0; word < words; word++) {
            Swar.put(target, from + word * Long.BYTES, source.getAtIndex(WORD, word));
        }
    }
}
