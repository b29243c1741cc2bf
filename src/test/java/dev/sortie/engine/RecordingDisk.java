package dev.sortie.engine;

import dev.sortie.engine.storage.FileKind;
import dev.sortie.io.Disk;
import dev.sortie.io.LocalDisk;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntConsumer;

/** The real disk, with a log of its operations and injectable faults. */
final class RecordingDisk implements Disk {
    private final Disk disk = new LocalDisk();
    private final Map<Path, Written> files = new LinkedHashMap<>();
    private final Set<Written> present = new HashSet<>();
    private final List<Written> beingRead = new ArrayList<>();
    private int beingWritten;
    private int mostRead;
    private long operations;
    private long failing = -1;
    private boolean corrupting;

    /** Is told the one-based number of a file before each write to it, and may block. */
    volatile IntConsumer beforeWrite = _ -> {};

    /** A written file, with the files that were open for reading and those that were idle when it was created. */
    static final class Written {
        final Path path;
        final List<Written> sources;
        final List<Written> idle;
        long size;
        long bytesRead;

        Written(Path path, List<Written> sources, Set<Written> present) {
            this.path = path;
            this.sources = List.copyOf(sources);
            this.idle = present.stream().filter(file -> !sources.contains(file)).toList();
        }
    }

    synchronized List<Written> written(FileKind kind) {
        return files.values().stream()
                .filter(file -> file.path.toString().endsWith("." + kind.name().toLowerCase(Locale.ROOT)))
                .toList();
    }

    synchronized int openFiles() {
        return beingRead.size() + beingWritten;
    }

    synchronized int mostReadAtOnce() {
        return mostRead;
    }

    /** The number of create, open, write and read operations so far. */
    synchronized long operations() {
        return operations;
    }

    /** Makes one operation fail, after the given number of further operations have succeeded. */
    synchronized void failAfter(long count) {
        failing = operations + count;
    }

    /** Flips a bit in each read of a block from now on. */
    synchronized void corruptReads() {
        corrupting = true;
    }

    private synchronized void operate() throws IOException {
        if (operations++ == failing) {
            throw new IOException("A fault made by the test");
        }
    }

    @Override
    public synchronized Output create(Path path) throws IOException {
        operate();
        Output output = disk.create(path);
        Written file = new Written(path, beingRead, present);
        files.put(path, file);
        present.add(file);
        beingWritten++;
        int number = files.size();
        AtomicBoolean closed = new AtomicBoolean();
        return new Output() {
            @Override
            public void write(ByteBuffer bytes) throws IOException {
                beforeWrite.accept(number);
                operate();
                file.size += bytes.remaining();
                output.write(bytes);
            }

            @Override
            public void close() throws IOException {
                synchronized (RecordingDisk.this) {
                    beingWritten -= closed.getAndSet(true) ? 0 : 1;
                }
                output.close();
            }
        };
    }

    @Override
    public synchronized Input open(Path path) throws IOException {
        operate();
        Input input = disk.open(path);
        beingRead.add(files.get(path));
        mostRead = Math.max(mostRead, beingRead.size());
        return new Input() {
            @Override
            public void read(ByteBuffer into, long position) throws IOException {
                operate();
                int start = into.position();
                files.get(path).bytesRead += into.remaining();
                input.read(into, position);
                if (corrupting && position < files.get(path).size / 2 && position > files.get(path).size / 4) {
                    into.put(start, (byte) (into.get(start) ^ 1));
                }
            }

            @Override
            public void close() throws IOException {
                synchronized (RecordingDisk.this) {
                    beingRead.remove(files.get(path));
                }
                input.close();
            }
        };
    }

    @Override
    public Editor edit(Path file) {
        throw new UnsupportedOperationException("The engine changes no file in place");
    }

    @Override
    public void replace(Path source, Path target) throws IOException {
        disk.replace(source, target);
    }

    @Override
    public synchronized void delete(Path path) throws IOException {
        disk.delete(path);
        present.remove(files.get(path));
    }

    @Override
    public void sync(Path path) throws IOException {
        disk.sync(path);
    }
}
