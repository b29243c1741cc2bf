package dev.sortie.cluster.consensus;

import dev.sortie.io.Disk;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;

/** A disk in memory. A loss of power keeps what was synced, and of the rest a random choice of sectors and names. */
final class SimulatedDisk implements Disk {
    private static final int SECTOR = 512;

    private final Random random;
    private final Map<Path, Inode> names = new TreeMap<>();
    private final Map<Path, Inode> syncedNames = new TreeMap<>();
    private long callsUntilFailure = Long.MAX_VALUE;
    private Runnable onFailure = () -> {};
    private boolean ignoresSyncs;

    private static final class Inode {
        byte[] bytes = {};
        byte[] synced = {};
        int dirtyFrom = Integer.MAX_VALUE;
        int dirtyTo;

        void write(ByteBuffer source, int at) {
            int end = at + source.remaining();
            bytes = end > bytes.length ? Arrays.copyOf(bytes, end) : bytes;
            source.get(bytes, at, end - at);
            dirtyFrom = Math.min(dirtyFrom, at);
            dirtyTo = Math.max(dirtyTo, end);
        }

        void sync() {
            synced = synced.length < bytes.length ? Arrays.copyOf(synced, bytes.length) : synced;
            if (dirtyFrom < dirtyTo) {
                System.arraycopy(bytes, dirtyFrom, synced, dirtyFrom, dirtyTo - dirtyFrom);
            }
            dirtyFrom = Integer.MAX_VALUE;
            dirtyTo = 0;
        }
    }

    SimulatedDisk(Random random) {
        this.random = random;
    }

    /** Fails every change after the given number of further ones, and notifies the listener of each failure. */
    void failAfter(long calls, Runnable listener) {
        callsUntilFailure = calls;
        onFailure = listener;
    }

    boolean isFailing() {
        return callsUntilFailure <= 0;
    }

    /** Makes this a disk that lies: from now on a sync of a file's content does nothing. */
    void ignoreSyncs() {
        ignoresSyncs = true;
    }

    /** The disk as it is found after a loss of power. */
    SimulatedDisk afterPowerLoss() {
        SimulatedDisk next = new SimulatedDisk(random);
        (random.nextBoolean() ? names : syncedNames).forEach((path, inode) -> {
            byte[] content =
                    Arrays.copyOf(inode.synced, random.nextBoolean() ? inode.bytes.length : inode.synced.length);
            for (int at = 0; at < content.length && !ignoresSyncs; at += SECTOR) {
                if (random.nextBoolean()) {
                    System.arraycopy(inode.bytes, at, content, at, Math.min(SECTOR, content.length - at));
                }
            }
            next.put(path, content);
        });
        return next;
    }

    void put(Path path, byte[] content) {
        Inode inode = new Inode();
        inode.write(ByteBuffer.wrap(content), 0);
        inode.sync();
        names.put(path, inode);
        syncedNames.put(path, inode);
    }

    byte[] get(Path path) {
        return names.get(path).bytes.clone();
    }

    private void change() throws IOException {
        if (callsUntilFailure-- <= 0) {
            onFailure.run();
            throw new IOException("A fault made by the test");
        }
    }

    private Inode find(Path path) throws NoSuchFileException {
        Inode inode = names.get(path);
        if (inode == null) {
            throw new NoSuchFileException(path.toString());
        }
        return inode;
    }

    @Override
    public Output create(Path file) throws IOException {
        change();
        Inode inode = new Inode();
        names.put(file, inode);
        return new OpenFile(inode);
    }

    @Override
    public Input open(Path file) throws IOException {
        return edit(file);
    }

    @Override
    public Editor edit(Path file) throws IOException {
        return new OpenFile(find(file));
    }

    @Override
    public void replace(Path source, Path target) throws IOException {
        change();
        names.put(target, find(source));
        names.remove(source);
    }

    @Override
    public void delete(Path file) throws IOException {
        change();
        names.remove(file);
    }

    /** Treats the path as that of the disk's only directory. */
    @Override
    public void sync(Path path) throws IOException {
        change();
        syncedNames.clear();
        syncedNames.putAll(names);
    }

    private final class OpenFile implements Editor, Output {
        private final Inode inode;

        OpenFile(Inode inode) {
            this.inode = inode;
        }

        @Override
        public long size() {
            return inode.bytes.length;
        }

        @Override
        public void read(ByteBuffer into, long position) {
            into.put(inode.bytes, (int) position, into.remaining());
        }

        @Override
        public void write(ByteBuffer bytes) throws IOException {
            write(bytes, size());
        }

        @Override
        public void write(ByteBuffer bytes, long position) throws IOException {
            change();
            inode.write(bytes, (int) position);
        }

        @Override
        public void sync() throws IOException {
            change();
            if (!ignoresSyncs || inode.synced.length < inode.bytes.length) {
                inode.sync();
            }
        }

        @Override
        public void close() {}
    }
}
