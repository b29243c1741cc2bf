package dev.sortie.engine.run;

import java.nio.ByteBuffer;
import java.util.UUID;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * The index entry for one block of a run. Its own checksum also covers the run's id and the block's number, so that
 * a valid entry in the wrong place is detected.
 *
 * <pre>
 * records (8) | bytes (8) | offset (8) | the block's CRC32C (4) | the entry's CRC32C (4)
 * </pre>
 *
 * @param end the offset after the block's last frame
 */
record IndexEntry(RunOffset end, int checksum) {
    static final int SIZE = 32;

    void writeTo(ByteBuffer index, UUID run, int block) {
        putFields(index).putInt(ownChecksum(run, block));
    }

    /** Reads the next entry, or returns null if its checksum is wrong. */
    static @Nullable IndexEntry readFrom(ByteBuffer index, UUID run, int block) {
        IndexEntry entry =
                new IndexEntry(new RunOffset(index.getLong(), index.getLong(), index.getLong()), index.getInt());
        return entry.ownChecksum(run, block) == index.getInt() ? entry : null;
    }

    static int checksumOf(ByteBuffer bytes) {
        CRC32C crc = new CRC32C();
        crc.update(bytes);
        return (int) crc.getValue();
    }

    private int ownChecksum(UUID run, int block) {
        ByteBuffer bytes = ByteBuffer.allocate(48);
        bytes.putLong(run.getMostSignificantBits()).putLong(run.getLeastSignificantBits());
        return checksumOf(putFields(bytes.putInt(block)).flip());
    }

    private ByteBuffer putFields(ByteBuffer out) {
        out.putLong(end.records()).putLong(end.bytes()).putLong(end.offset());
        return out.putInt(checksum);
    }
}
