package dev.sortie.record.codec;

import dev.sortie.io.BulkInputStream;
import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.ProblemException;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PushbackInputStream;
import java.util.Objects;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.io.input.ProxyInputStream;
import org.jspecify.annotations.Nullable;
import org.tukaani.xz.XZInputStream;

/**
 * Decompresses a body, with all its concatenated members. Truncated or damaged data throws CORRUPT_INPUT, whereas an
 * {@code IOException} of the source is rethrown unchanged. Closing frees the decoder and leaves the source open.
 */
public final class Decompressor extends BulkInputStream {
    /** bzip2 needs five bytes per byte of its largest block (900,000 bytes), plus tables. */
    static final int BZIP2_MEMORY = 5 << 20;

    private final Codec codec;
    private final DecoderMemory memory;
    private final Source source;
    private InputStream decoder = InputStream.nullInputStream();
    private @Nullable Exception failureAtStart;

    /** Decodes one byte ahead, so that the first member's memory is reserved on return. Damage is reported by a read. */
    public Decompressor(InputStream compressed, Codec codec, DecoderMemory memory) throws IOException {
        this.codec = codec;
        this.memory = memory;
        this.source = new Source(compressed);
        try {
            PushbackInputStream opened = new PushbackInputStream(open());
            decoder = opened;
            Codec.peek(opened, 1);
        } catch (IOException | IllegalArgumentException | IndexOutOfBoundsException e) {
            failureAtStart = e;
        } catch (RuntimeException | Error e) {
            decoder.close();
            throw e;
        }
    }

    private InputStream open() throws IOException {
        return switch (codec) {
            case GZIP -> new GzipDecoder(source);
            case ZSTD -> new ZstdDecoder(source, memory);
            case XZ -> new XZInputStream(new BufferedInputStream(source), new XzDictionaryCache(memory));
            case BZIP2 -> {
                memory.reserve(BZIP2_MEMORY);
                yield new BZip2CompressorInputStream(new BufferedInputStream(source), true);
            }
            case LZ4 -> new Lz4Decoder(source, memory);
            case ZIP -> new ZipDecoder(source, memory);
            case NONE -> source;
        };
    }

    @Override
    public int read(byte[] bytes, int from, int length) throws IOException {
        Objects.checkFromIndexSize(from, length, bytes.length);
        if (failureAtStart != null) {
            throw damaged(failureAtStart);
        }
        try {
            int count = decoder.read(bytes, from, length);
            if (count < 0) {
                // A source that checks a digest does so at its end, which a decoder need not reach.
                source.transferTo(OutputStream.nullOutputStream());
                // The merge that follows can use the window's memory.
                close();
                memory.reserve(0);
            }
            return count;
        } catch (IOException | IllegalArgumentException | IndexOutOfBoundsException e) {
            throw damaged(e);
        }
    }

    private ProblemException damaged(Exception error) throws IOException {
        if (source.failure != null) {
            throw source.failure;
        }
        return ErrorCode.CORRUPT_INPUT
                .because("The " + codec + " data is cut off or damaged. Check the file, and send all of it.")
                .causedBy(error instanceof IOException ? error : new IOException(error));
    }

    @Override
    public void close() throws IOException {
        decoder.close();
        decoder = InputStream.nullInputStream();
    }

    /** Records an I/O failure of the source, so that it is not mistaken for damaged data. */
    private static final class Source extends ProxyInputStream {
        @Nullable
        IOException failure;

        Source(InputStream compressed) {
            super(compressed);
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
