package dev.sortie.benchmark.data;

import static java.nio.charset.StandardCharsets.UTF_16LE;

import com.github.luben.zstd.ZstdInputStream;
import com.github.luben.zstd.ZstdOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/** The encoding or compression of an input or output file. Decoding gives back the plain file byte for byte. */
public enum FileEncoding {
    PLAIN,
    /** Little-endian with a byte order mark, as Windows writes it. Inputs only. */
    UTF_16,
    /** NDJSON as one pretty-printed array. Inputs only. */
    JSON_ARRAY,
    GZIP,
    ZSTD;

    private static final int BUFFER_BYTES = 1 << 16;

    /** Writes {@code plain} to {@code encoded} in this encoding. Compression uses the default level of gzip or zstd. */
    public void encode(Path plain, Path encoded) throws IOException {
        try (OutputStream file = Files.newOutputStream(encoded)) {
            switch (this) {
                case PLAIN -> Files.copy(plain, file);
                case UTF_16 -> transcode(plain, file);
                case JSON_ARRAY -> JsonArrayWriter.write(plain, file);
                case GZIP -> copy(plain, new GZIPOutputStream(file, BUFFER_BYTES));
                case ZSTD -> copy(plain, new ZstdOutputStream(file));
            }
        }
    }

    /** Opens an output file, and decompresses it if necessary. */
    public InputStream decode(Path encoded) throws IOException {
        return switch (this) {
            case PLAIN -> Files.newInputStream(encoded);
            case GZIP -> new GZIPInputStream(Files.newInputStream(encoded), BUFFER_BYTES);
            case ZSTD -> new ZstdInputStream(Files.newInputStream(encoded));
            case UTF_16, JSON_ARRAY -> throw new IllegalArgumentException("No result comes as " + this);
        };
    }

    /** The shell command with which a peer compresses its output: at the fastest level, on every core. */
    public String compressor() {
        return switch (this) {
            case GZIP -> "pigz -1";
            case ZSTD -> "zstd -q -1 -T0";
            case PLAIN, UTF_16, JSON_ARRAY -> throw new IllegalArgumentException(this + " is no compression");
        };
    }

    private static void copy(Path plain, OutputStream compressor) throws IOException {
        try (compressor) {
            Files.copy(plain, compressor);
        }
    }

    private static void transcode(Path plain, OutputStream file) throws IOException {
        try (var reader = Files.newBufferedReader(plain);
                var writer = new OutputStreamWriter(file, UTF_16LE)) {
            writer.write('\uFEFF');
            reader.transferTo(writer);
        }
    }
}
