package dev.sortie.job;

import dev.sortie.io.Disk;
import dev.sortie.io.LocalDisk;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Real files for one process, with calls that fail on demand. Its syncs go to a {@link SyncedFiles}, which knows what a loss
 * of power would leave.
 */
final class FaultyDisk implements Disk {
    private final Disk disk = new LocalDisk();
    private final SyncedFiles platter;
    private final Set<Object> open = new HashSet<>();
    private long calls;
    private long firstFailing = Long.MAX_VALUE;
    private long failures;
    private boolean late;
    private boolean struck;
    private boolean cutOff;

    FaultyDisk(SyncedFiles platter) {
        this.platter = platter;
    }

    private interface Call {
        void run() throws IOException;
    }

    /** Lets some calls succeed, and fails the following ones. A late failure is thrown after the call took effect. */
    synchronized void fail(long after, long count, boolean failLate) {
        firstFailing = calls + after;
        failures = count;
        late = failLate;
    }

    /** Fails every call from now on, which does not count as the fault having struck. */
    synchronized void cutOff() {
        cutOff = true;
    }

    synchronized void mend() {
        firstFailing = Long.MAX_VALUE;
    }

    synchronized boolean hasStruck() {
        return struck;
    }

    synchronized int openFiles() {
        return open.size();
    }

    private synchronized void call(Call call) throws IOException {
        if (cutOff) {
            throw new IOException("The process is dead");
        }
        long past = calls++ - firstFailing;
        boolean fails = past >= 0 && past < failures;
        if (!fails || (late && past == 0)) {
            call.run();
        }
        if (fails) {
            struck = true;
            throw new IOException("A fault made by the test");
        }
    }

    private synchronized void release(Closeable file) throws IOException {
        file.close();
        if (open.remove(file)) {
            call(() -> {});
        }
    }

    @Override
    public synchronized Output create(Path file) throws IOException {
        call(() -> {
            disk.create(file).close();
            platter.created(file);
        });
        FileChannel channel = FileChannel.open(file, StandardOpenOption.APPEND);
        open.add(channel);
        return new Output() {
            @Override
            public void write(ByteBuffer bytes) throws IOException {
                call(() -> channel.write(bytes));
            }

            @Override
            public void close() throws IOException {
                release(channel);
            }
        };
    }

    @Override
    public synchronized Input open(Path file) throws IOException {
        call(() -> {});
        Input input = disk.open(file);
        open.add(input);
        return new Input() {
            @Override
            public void read(ByteBuffer into, long position) throws IOException {
                call(() -> input.read(into, position));
            }

            @Override
            public void close() throws IOException {
                release(input);
            }
        };
    }

    @Override
    public synchronized Editor edit(Path file) throws IOException {
        call(() -> {});
        Editor editor = disk.edit(file);
        Consumer<byte[]> syncer = platter.syncerOf(file);
        return new Editor() {
            @Override
            public long size() throws IOException {
                return editor.size();
            }

            @Override
            public void read(ByteBuffer into, long position) throws IOException {
                call(() -> editor.read(into, position));
            }

            @Override
            public void write(ByteBuffer bytes, long position) throws IOException {
                call(() -> editor.write(bytes, position));
            }

            @Override
            public void sync() throws IOException {
                call(() -> {
                    ByteBuffer content = ByteBuffer.allocate((int) editor.size());
                    editor.read(content, 0);
                    syncer.accept(content.array());
                });
            }

            @Override
            public void close() throws IOException {
                editor.close();
            }
        };
    }

    @Override
    public void replace(Path source, Path target) throws IOException {
        call(() -> {
            disk.replace(source, target);
            platter.moved(source, target);
        });
    }

    @Override
    public void delete(Path file) throws IOException {
        call(() -> {
            disk.delete(file);
            platter.deleted(file);
        });
    }

    @Override
    public void sync(Path path) throws IOException {
        call(() -> platter.sync(path));
    }
}
