package dev.sortie.engine.run;

import java.nio.ByteBuffer;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** Checks the bytes of a run's file as they pass, from its start to its index, against that index. */
public final class RunVerifier {
    private final Run run;
    private final ByteBuffer index;
    private final CRC32C checksum = new CRC32C();
    private final ByteBuffer header = ByteBuffer.allocate(Run.HEADER);
    private @Nullable IndexEntry entry;
    private int block;
    private long offset;
    private boolean damaged;

    public RunVerifier(Run run, ByteBuffer index) {
        this.run = run;
        this.index = index.slice();
        this.entry = nextEntry();
    }

    /** Null after the last, and for one that is damaged. */
    private @Nullable IndexEntry nextEntry() {
        return index.remaining() < IndexEntry.SIZE ? null : IndexEntry.readFrom(index, run.id(), block);
    }

    /** Takes the next bytes, and leaves the buffer as it is. */
    public void update(ByteBuffer next) {
        ByteBuffer bytes = next.slice();
        while (header.hasRemaining() && bytes.hasRemaining()) {
            header.put(bytes.get());
        }
        while (bytes.hasRemaining()) {
            if (entry == null) {
                damaged = true;
                return;
            }
            int count = (int) Math.min(bytes.remaining(), entry.end().offset() - offset);
            checksum.update(bytes.slice(bytes.position(), count));
            bytes.position(bytes.position() + count);
            offset += count;
            if (offset == entry.end().offset()) {
                damaged |= (int) checksum.getValue() != entry.checksum();
                checksum.reset();
                block++;
                entry = nextEntry();
            }
        }
    }

    /** Whether all the bytes have passed, and they and the index are right. */
    public boolean isIntact() {
        return !damaged
                && header.getLong(0) == Run.SIGNATURE
                && block == run.blocks()
                && offset == run.end().offset();
    }
}
