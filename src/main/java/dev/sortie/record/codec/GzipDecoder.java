package dev.sortie.record.codec;

import dev.sortie.io.BulkInputStream;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;

/**
 * Reads gzip members, and skips the zeros with which tapes and block devices pad them. The JDK's own gzip stream is not
 * used, because it can take a pause between two members for the end.
 */
final class GzipDecoder extends BulkInputStream {
    /** The library keeps a member's name and comment on the heap, however long they are. */
    private final ReadAheadLimit limit;

    private final BufferedInputStream compressed;
    private final InputStream members;

    GzipDecoder(InputStream source) throws IOException {
        limit = new ReadAheadLimit(source);
        compressed = new BufferedInputStream(limit);
        // Given a stream with marks, the library reads nothing past the end of a member.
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
