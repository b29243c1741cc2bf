package dev.sortie.decode;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdIOException;
import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import dev.sortie.problem.Category;
import dev.sortie.problem.ProblemException;
import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.io.input.ProxyInputStream;
import org.jspecify.annotations.Nullable;

/**
 * The contents of all the members of a gzip or zstd body. A fault in the data is a problem; a fault of the source stays
 * the {@code IOException} that it was. Closing it frees the decoder and leaves the source open.
 */
public final class Unpacked extends BulkInputStream {
    /** The gzip decoder keeps a member's name and comment on the heap, however long they are. */
    private static final int MOST_GZIP_WITHOUT_CONTENTS = 1 << 20;

    private final Packing packing;
    private final int window;
    private final Source source;
    private @Nullable InputStream decoder;

    /** The window is the most that zstd may look back, a power of two. */
    public Unpacked(InputStream packed, Packing packing, int window) {
        this.packing = packing;
        this.window = window;
        this.source = new Source(packed);
    }

    @Override
    public int read(byte[] bytes, int from, int length) throws IOException {
        try {
            decoder = decoder != null ? decoder : open();
            source.sinceContents = 0;
            return decoder.read(bytes, from, Math.min(length, MOST_GZIP_WITHOUT_CONTENTS / 4));
        } catch (IOException | IllegalArgumentException e) {
            if (source.failure != null) {
                throw source.failure;
            }
            if (e instanceof ZstdIOException zstd && zstd.getErrorCode() == Zstd.errFrameParameterWindowTooLarge()) {
                throw Category.BAD_DATA
                        .because("The zstd body needs a window of more than " + window
                                + " bytes. Pack it at a lower level, without --long or --ultra.")
                        .pastLimit(window);
            }
            throw damaged().causedBy(e);
        }
    }

    private InputStream open() throws IOException {
        // The JDK's own gzip stream can take a pause between two members for the end.
        return packing == Packing.GZIP
                ? GzipCompressorInputStream.builder()
                        .setInputStream(source)
                        .setDecompressConcatenated(true)
                        .get()
                : new ZstdInputStreamNoFinalizer(source).setLongMax(Integer.numberOfTrailingZeros(window));
    }

    private ProblemException damaged() {
        return Category.BAD_DATA.because(
                "The " + packing + " body is cut off or damaged. Check the file, and send all of it.");
    }

    @Override
    public void close() throws IOException {
        if (decoder != null) {
            decoder.close();
        }
    }

    /** The packed bytes, which remember a failure of their own. */
    private final class Source extends ProxyInputStream {
        @Nullable
        IOException failure;

        long sinceContents;

        Source(InputStream packed) {
            super(packed);
        }

        @Override
        protected void afterRead(int count) {
            sinceContents += Math.max(0, count);
            if (packing == Packing.GZIP && sinceContents > MOST_GZIP_WITHOUT_CONTENTS) {
                throw damaged();
            }
        }

        @Override
        protected void handleIOException(IOException e) throws IOException {
            failure = e;
            throw e;
        }

        @Override
        public void close() {}
    }
}
