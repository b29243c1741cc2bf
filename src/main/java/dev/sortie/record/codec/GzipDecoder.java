package dev.sortie.record.codec;

import dev.sortie.io.BulkInputStream;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;

/**
 * Reads gzip members, and skips the zero padding of tapes and block devices. The JDK's GZIPInputStream is not used,
 * because it can mistake a network pause between two members for the end of the input.
 */
final class GzipDecoder extends BulkInputStream {
    /** Needed because Commons Compress reads a member's name and comment onto the heap, however long they are. */
    private final ReadAheadLimit limit;

    private final BufferedInputStream compressed;
    private final InputStream members;

    GzipDecoder(InputStream source) throws IOException {
        limit = new ReadAheadLimit(source);
        compressed = new BufferedInputStream(limit);
        // If its input supports mark(), Commons Compress consumes nothing past the end of a member.
        members = GzipCompressorInputStream.builder()
                .setInputStream(compressed)
                .setDecompressConcatenated(true)
                .setOnMemberEnd(_ -> skipPadding())
                .get();
    }

    private void skipPadding() throws IOException {
        do {
            limit.renew();
            compressed.mark(1);
        } while (compressed.read() == 0);
        compressed.reset();
    }

    @Override
    public int read(byte[] bytes, int from, int length) throws IOException {
        limit.renew();
        return members.read(bytes, from, Math.min(length, ReadAheadLimit.BYTES / 4));
    }

    @Override
    public void close() throws IOException {
        members.close();
    }
}
