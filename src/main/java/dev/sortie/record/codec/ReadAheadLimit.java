package dev.sortie.record.codec;

import dev.sortie.io.BulkInputStream;
import java.io.IOException;
import java.io.InputStream;

/** Limits how much input a library may consume without producing output, where it buffers that input on the heap. */
final class ReadAheadLimit extends BulkInputStream {
    static final int BYTES = 1 << 20;

    private final InputStream source;
    private long count;

    ReadAheadLimit(InputStream source) {
        this.source = source;
    }

    /** Allows {@link #BYTES} more from here. */
    void renew() {
        count = 0;
    }

    /** Removes the limit until the next {@link #renew}. */
    void lift() {
        count = Long.MIN_VALUE;
    }

    boolean isExceeded() {
        return count > BYTES;
    }

    @Override
    public int read(byte[] bytes, int from, int length) throws IOException {
        int read = source.read(bytes, from, length);
        count += Math.max(0, read);
        if (isExceeded()) {
            throw new IOException("No output from " + BYTES + " bytes of input");
        }
        return read;
    }
}
