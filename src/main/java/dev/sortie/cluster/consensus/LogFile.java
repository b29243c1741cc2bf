package dev.sortie.cluster.consensus;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.sortie.io.BulkInputStream;
import dev.sortie.io.Disk;
import java.io.BufferedReader;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.function.Consumer;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * An append-only file of checksummed lines. It tells a write torn by a crash, which is dropped, from later corruption,
 * which is an error.
 *
 * <pre>
 * sortie-catalog 2 \n | \n CRC32C SPACE TEXT \n | ... | \n 00000000 SPACE \n | zeros
 * </pre>
 *
 * <p>After a line is synced, an empty valid line (the end mark) is written behind it, and the next line overwrites that
 * mark. So a bad line with a valid one after it was once synced and is corrupt, while a bad last line is a torn write.
 * The zeros are preallocated space, so that a delete can be logged on a full disk.
 */
final class LogFile implements Closeable {
    private static final String HEADER = "sortie-catalog 2";
    private static final byte[] END_MARK = frame(new byte[0]);
    private static final int RESERVE = 256 << 10;
    private static final int PREFIX_LENGTH = 9;

    private final Disk disk;
    private final Disk.Editor file;
    private Path path;
    private long end;
    private long allocated;
    private boolean nameIsSynced = true;

    private LogFile(Disk disk, Path path) throws IOException {
        this.disk = disk;
        this.path = path;
        this.file = disk.edit(path);
    }

    /** Starts a draft: a new file that becomes the log only through {@link #replace}. Overwrites an earlier draft. */
    static LogFile draft(Disk disk, Path path) throws IOException {
        disk.delete(path);
        try (Disk.Output output = disk.create(path)) {
            output.write(UTF_8.encode(HEADER + "\n"));
        }
        LogFile log = new LogFile(disk, path);
        log.end = HEADER.length() + 1L;
        log.allocated = log.end;
        return log;
    }

    /** Gives the text of each line to the reader, and drops a torn one. Throws {@link NoSuchFileException} if there is no file. */
    static LogFile open(Disk disk, Path path, Consumer<byte[]> reader) throws IOException {
        LogFile log = new LogFile(disk, path);
        try {
            log.recover(reader);
            return log;
        } catch (IOException | RuntimeException e) {
            log.close();
            throw e;
        }
    }

    private void recover(Consumer<byte[]> reader) throws IOException {
        allocated = file.size();
        // ISO 8859-1 maps each byte to one char, so string lengths are file offsets.
        BufferedReader lines = new BufferedReader(new InputStreamReader(content(), ISO_8859_1), 64 << 10);
        check(HEADER.equals(lines.readLine()));
        long at = HEADER.length() + 1L;
        byte[] last = {};
        boolean torn = false;
        String previous = "";
        for (String line = lines.readLine(); line != null; previous = line, line = lines.readLine()) {
            at += line.length() + 1;
            byte[] text = unframe(line);
            check(text == null || !torn);
            torn |= text == null && !line.isEmpty();
            if (text != null && text.length > 0) {
                reader.accept(text);
                last = text;
                end = at;
            }
        }
        // Space is reserved before it is written to, so a file that does not end in zeros has been cut short.
        check(last.length > 0 && previous.endsWith("\0"));
        file.write(ByteBuffer.allocate(Math.toIntExact(allocated - end)), end);
        // After a failed sync, the last line may be in the page cache only. So it is written and synced again.
        end -= frame(last).length;
        nameIsSynced = false;
        commit(last);
    }

    private InputStream content() {
        return new BulkInputStream() {
            private long position;

            @Override
            public int read(byte[] bytes, int from, int length) throws IOException {
                int count = (int) Math.min(length, allocated - position);
                file.read(ByteBuffer.wrap(bytes, from, count), position);
                position += count;
                return count == 0 ? -1 : count;
            }
        };
    }

    private void check(boolean intact) throws IOException {
        if (!intact) {
            throw new IOException(path + " is damaged, or of a later version");
        }
    }

    private static byte[] frame(byte[] text) {
        CRC32C checksum = new CRC32C();
        checksum.update(text);
        return ByteBuffer.allocate(PREFIX_LENGTH + text.length + 2)
                .put(("\n" + HexFormat.of().toHexDigits((int) checksum.getValue()) + " ").getBytes(UTF_8))
                .put(text)
                .put((byte) '\n')
                .array();
    }

    /** Null unless the line's checksum is right. */
    private static byte @Nullable [] unframe(String line) {
        byte[] text = line.substring(Math.min(PREFIX_LENGTH, line.length())).getBytes(ISO_8859_1);
        return line.length() >= PREFIX_LENGTH && line.startsWith(new String(frame(text), 1, PREFIX_LENGTH, UTF_8))
                ? text
                : null;
    }

    long size() {
        return end;
    }

    /** Adds a line to a draft, without a sync. The text holds no line end. */
    void append(byte[] text) throws IOException {
        byte[] line = frame(text);
        file.write(ByteBuffer.wrap(line), end);
        end += line.length;
        allocated = Math.max(allocated, end);
    }

    void sync() throws IOException {
        file.sync();
    }

    /** Adds a line durably. */
    void commit(byte[] text) throws IOException {
        reserve(end + PREFIX_LENGTH + text.length + 2 + END_MARK.length + 1);
        append(text);
        file.sync();
        if (!nameIsSynced) {
            syncName();
        }
        file.write(ByteBuffer.wrap(END_MARK), end);
    }

    private void reserve(long needed) throws IOException {
        if (needed + RESERVE / 2 <= allocated) {
            return;
        }
        try {
            file.write(ByteBuffer.allocate(Math.toIntExact(needed + RESERVE - allocated)), allocated);
        } catch (IOException full) {
            if (needed > allocated) {
                throw full;
            }
            return;
        }
        file.sync();
        allocated = needed + RESERVE;
    }

    /** Renames a committed draft over the log. {@link #syncName} or the next commit makes the rename durable. */
    void replace(Path target) throws IOException {
        disk.replace(path, target);
        path = target;
        nameIsSynced = false;
    }

    void syncName() throws IOException {
        disk.sync(requireNonNull(path.getParent()));
        nameIsSynced = true;
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
