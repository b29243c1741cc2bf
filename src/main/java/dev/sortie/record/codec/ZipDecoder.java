package dev.sortie.record.codec;

import dev.sortie.io.BulkInputStream;
import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.Problem;
import dev.sortie.runtime.error.ProblemException;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.zip.CRC32;
import java.util.zip.ZipException;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveInputStream;
import org.apache.commons.compress.archivers.zip.ZipMethod;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** Streams the single file in a zip archive. Before it reports the end, it checks that no second file follows. */
final class ZipDecoder extends BulkInputStream {
    private static final Pattern MACOS_METADATA = Pattern.compile("(?s)(.*/)?(__MACOSX/.*|\\.DS_Store)");

    /** The entries with which Office Open XML and OpenDocument files start. */
    private static final Pattern OFFICE = Pattern.compile("\\[Content_Types]\\.xml|mimetype|_rels/\\.rels"
            + "|(docProps|xl|word|ppt|customXml)/.*\\.(xml|rels|bin|vml)|META-INF/manifest\\.xml|Configurations2/.*");

    private static final Set<ZipMethod> METHODS =
            Set.of(ZipMethod.STORED, ZipMethod.DEFLATED, ZipMethod.ENHANCED_DEFLATED, ZipMethod.BZIP2);

    /** Skipping an entry decompresses it without counting towards {@code max-input-size}, so it needs its own limit. */
    private static final long MAX_SKIPPED_BYTES = 64 << 20;

    /** Needed because Commons Compress buffers a whole uncompressed entry on the heap if its size comes after its data. */
    private final ReadAheadLimit limit;

    private final InputStream compressed;
    private final ZipArchiveInputStream archive;
    private final CRC32 checksum = new CRC32();
    private @Nullable ZipArchiveEntry file;
    private long skipped;
    private boolean sourceEnded;

    ZipDecoder(InputStream source, DecoderMemory memory) {
        // bzip2 needs the most memory of all zip methods. This also covers the read-ahead buffers.
        memory.reserve(Decompressor.BZIP2_MEMORY);
        limit = new ReadAheadLimit(source);
        compressed = new BufferedInputStream(limit);
        archive = new ZipArchiveInputStream(endNoted(), "UTF-8", true, true, true);
    }

    /** Sets {@link #sourceEnded}. The library accepts an archive truncated after an entry; only then does it reach EOF. */
    private InputStream endNoted() {
        return new BulkInputStream() {
            @Override
            public int read(byte[] bytes, int from, int length) throws IOException {
                int count = -1;
                try {
                    count = compressed.read(bytes, from, length);
                    return count;
                } finally {
                    sourceEnded |= count < 0;
                }
            }
        };
    }

    @Override
    public int read(byte[] bytes, int from, int length) throws IOException {
        if (file == null) {
            file = nextFile();
        }
        if (file == null) {
            throw unsupported("The zip archive holds no file.");
        }
        try {
            int count = archive.read(bytes, from, length);
            if (count < 0) {
                finish(file);
            } else {
                checksum.update(bytes, from, count);
            }
            return count;
        } catch (IOException e) {
            if (limit.isExceeded()) {
                throw unsupported("The zip archive stores " + Problem.quote(file.getName())
                        + " uncompressed and without its size, which cannot be streamed. Extract it first.");
            }
            throw e;
        }
    }

    private void finish(ZipArchiveEntry read) throws IOException {
        ZipArchiveEntry second = nextFile();
        // The checksum may follow the data, so it is known only now.
        if (read.getCrc() != checksum.getValue()) {
            throw new ZipException("Bad checksum");
        }
        if (second != null) {
            throw unsupported("The zip archive holds more than one file: " + Problem.quote(read.getName()) + " and "
                    + Problem.quote(second.getName()) + ". Extract it, and sort the files that you want.");
        }
        for (int padding = compressed.read(); padding >= 0; padding = compressed.read()) {
            if (padding != 0) {
                throw new ZipException("Data after the archive");
            }
        }
    }

    private @Nullable ZipArchiveEntry nextFile() throws IOException {
        while (true) {
            limit.lift();
            ZipArchiveEntry entry = archive.getNextEntry();
            if (entry == null) {
                if (sourceEnded) {
                    throw new EOFException();
                }
                return null;
            }
            checkReadable(entry);
            if (entry.getMethod() == ZipMethod.STORED.getCode()
                    && entry.getGeneralPurposeBit().usesDataDescriptor()) {
                limit.renew();
            }
            if (!entry.isDirectory() && !MACOS_METADATA.matcher(entry.getName()).matches()) {
                return entry;
            }
            skipped += IOUtils.skip(archive, MAX_SKIPPED_BYTES - skipped);
            if (skipped == MAX_SKIPPED_BYTES) {
                throw unsupported("The zip archive holds too much macOS metadata. Extract it first.");
            }
        }
    }

    private void checkReadable(ZipArchiveEntry entry) {
        String name = Problem.quote(entry.getName());
        if (OFFICE.matcher(entry.getName()).matches()) {
            throw unsupported(
                    "The input is an Excel workbook or another Office file, which cannot be sorted. Save the sheet as CSV.");
        }
        if (entry.getGeneralPurposeBit().usesEncryption()) {
            throw unsupported("In the zip archive, " + name + " is encrypted. Extract it first.");
        }
        boolean known = METHODS.stream().anyMatch(method -> method.getCode() == entry.getMethod());
        if (!known || !archive.canReadEntryData(entry)) {
            throw unsupported(
                    "In the zip archive, " + name + " is compressed by a method that is not read. Extract it first.");
        }
    }

    private static ProblemException unsupported(String detail) {
        return ErrorCode.UNSUPPORTED_INPUT.because(detail);
    }

    @Override
    public void close() throws IOException {
        archive.close();
    }
}
