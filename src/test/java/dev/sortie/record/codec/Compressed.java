package dev.sortie.record.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.luben.zstd.ZstdOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorOutputStream;
import org.apache.commons.compress.compressors.lz4.FramedLZ4CompressorOutputStream;
import org.apache.commons.compress.compressors.xz.XZCompressorOutputStream;

/** Makes compressed inputs. */
public final class Compressed {
    private Compressed() {}

    public static byte[] compress(Codec codec, String text) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream encoder = switch (codec) {
            case GZIP -> new GZIPOutputStream(bytes);
            case ZSTD -> new ZstdOutputStream(bytes).setChecksum(true);
            case XZ -> new XZCompressorOutputStream(bytes, 1);
            case BZIP2 -> new BZip2CompressorOutputStream(bytes, 1);
            case LZ4 -> new FramedLZ4CompressorOutputStream(bytes);
            case ZIP -> {
                ZipOutputStream zip = new ZipOutputStream(bytes);
                zip.putNextEntry(new ZipEntry("a.csv"));
                yield zip;
            }
            case NONE -> bytes;
        }) {
            encoder.write(text.getBytes(UTF_8));
        }
        return bytes.toByteArray();
    }

    /** An archive in which each file has this text. */
    static byte[] zip(String text, String... names) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
            for (String name : names) {
                zip.putNextEntry(new ZipEntry(name));
                zip.write((name.endsWith("/") ? "" : text).getBytes(UTF_8));
            }
        }
        return bytes.toByteArray();
    }
}
