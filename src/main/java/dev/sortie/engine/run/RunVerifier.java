package dev.sortie.engine.run;

import java.nio.ByteBuffer;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** Verifies a run file against its index while the file is streamed, from its first byte up to the index. */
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

    /** Returns null after the last entry, or if the entry is damaged. */
    private @Nullable IndexEntry nextEntry() {
        return index.remaining() < run.entrySize() ? null : IndexEntry.readFrom(index, run, block);
    }

    /** Verifies the next bytes, without changing the buffer's position. */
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

    /** Whether every byte has been seen and every checksum, of blocks and of index entries, matched. */
    public boolean isIntact() {
        boolean complete = block == run.blocks() && offset == run.end().offset();
        return complete && !damaged && header.getLong(0) == run.signature();
    }
}
