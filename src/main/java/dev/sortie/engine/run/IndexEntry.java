package dev.sortie.engine.run;

import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.UUID;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * The index entry for one block of a run. Its own checksum also covers the run's id and the block's number, so that a
 * valid entry in the wrong place is detected. Version 1 lacks the two fields of the key.
 *
 * <pre>
 * records (8) | bytes (8) | offset (8) | the block's CRC32C (4) | key length (1) | key (63) | the entry's CRC32C (4)
 * </pre>
 *
 * @param end the offset after the block's last frame
 * @param firstKey the {@link KeyPrefix} of the block's first frame; null in version 1
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
record IndexEntry(RunOffset end, int checksum, byte @Nullable [] firstKey) {
    static final int SIZE_IN_VERSION_1 = 32;
    static final int SIZE = SIZE_IN_VERSION_1 + 1 + KeyPrefix.MAX_LENGTH;

    /** Appends the entry in the current version. */
    void writeTo(ByteBuffer index, UUID run, int block) {
        int start = index.position();
        index.putLong(end.records()).putLong(end.bytes()).putLong(end.offset()).putInt(checksum);
        index.put((byte) requireNonNull(firstKey).length).put(Arrays.copyOf(firstKey, KeyPrefix.MAX_LENGTH));
        index.putInt(ownChecksum(run, block, index.slice(start, index.position() - start)));
    }

    /** Reads the next entry, or returns null if its checksum is wrong. */
    static @Nullable IndexEntry readFrom(ByteBuffer index, Run run, int block) {
        ByteBuffer fields = index.slice(index.position(), run.entrySize() - Integer.BYTES);
        index.position(index.position() + fields.remaining());
        if (ownChecksum(run.id(), block, fields.duplicate()) != index.getInt()) {
            return null;
        }
        RunOffset end = new RunOffset(fields.getLong(), fields.getLong(), fields.getLong());
        int checksum = fields.getInt();
        byte[] firstKey = fields.hasRemaining() ? new byte[fields.get()] : null;
        if (firstKey != null) {
            fields.get(firstKey);
        }
        return new IndexEntry(end, checksum, firstKey);
    }

    static int checksumOf(ByteBuffer... pieces) {
        CRC32C crc = new CRC32C();
        for (ByteBuffer piece : pieces) {
            crc.update(piece);
        }
        return (int) crc.getValue();
    }

    private static int ownChecksum(UUID run, int block, ByteBuffer fields) {
        ByteBuffer place = ByteBuffer.allocate(2 * Long.BYTES + Integer.BYTES);
        place.putLong(run.getMostSignificantBits())
                .putLong(run.getLeastSignificantBits())
                .putInt(block);
        return checksumOf(place.flip(), fields);
    }
}
