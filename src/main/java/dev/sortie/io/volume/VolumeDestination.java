package dev.sortie.io.volume;

import static java.util.Objects.requireNonNull;

import dev.sortie.io.Disk;
import dev.sortie.io.LocalDisk;
import dev.sortie.io.store.Destination;
import dev.sortie.io.store.Draft;
import dev.sortie.io.store.DraftWriter;
import dev.sortie.io.store.FileInfo;
import dev.sortie.io.store.StagedFile;
import dev.sortie.io.store.StoreErrors;
import dev.sortie.io.store.StorePath;
import dev.sortie.runtime.thread.OrderedPipeline;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.io.function.IORunnable;
import org.jspecify.annotations.Nullable;

/**
 * An output on a volume. Its drafts lie in a hidden directory, in the target if that exists, or else in its nearest
 * ancestor, so that they are on the same file system. A new directory is put together there and appears by one rename.
 */
record VolumeDestination(VolumeStore store, String target, UUID job) implements Destination {
    /** The name under which the whole output is put together in the hidden directory. */
    private static final String ASSEMBLED = "output";

    private static final Disk DISK = new LocalDisk();

    /** How many files are synced at once. The file system then commits their metadata together. */
    private static final int CONCURRENT_SYNCS = 16;

    private boolean isDirectory() {
        return StorePath.namesDirectory(target);
    }

    private void onVolume(IORunnable operation) {
        store.onVolume(target, () -> {
            operation.run();
            return true;
        });
    }

    @Override
    public void checkFree() {
        Path place = store.resolve(target);
        boolean free = (isDirectory() && Files.isDirectory(place))
                ? store.onVolume(target, () -> visibleNames(place)).isEmpty()
                : !Files.exists(place);
        if (!free) {
            throw StoreErrors.outputExists(store.nameOf(target));
        }
    }

    private static List<String> visibleNames(Path directory) throws IOException {
        return VolumeStore.namesIn(directory).stream()
                .filter(name -> !name.startsWith("."))
                .toList();
    }

    /** Where the hidden directory may be, nearest first. */
    private Stream<Path> stagingPlaces() {
        return Stream.iterate(
                        store.resolve(target),
                        place -> place != null && place.startsWith(store.root()),
                        Path::getParent)
                .filter(Files::isDirectory)
                .map(directory -> directory.resolve(".sortie-" + job));
    }

    private Optional<Path> findStaging() {
        return stagingPlaces()
                .filter(place -> Files.isDirectory(place, LinkOption.NOFOLLOW_LINKS))
                .findFirst();
    }

    /** Only {@link #prepare} creates it, so an attempt that outlives its job cannot leave a file. */
    private Path staging() {
        String cause = "The hidden directory .sortie-" + job
                + " is missing. In a cluster, a store must be the same volume on every replica";
        return findStaging().orElseThrow(() -> StoreErrors.refused(store.nameOf(target), cause));
    }

    @Override
    public List<String> prepare() {
        if (findStaging().isEmpty()) {
            onVolume(() -> {
                Path staging = stagingPlaces().findFirst().orElseThrow(() -> new NoSuchFileException(target));
                DISK.sync(requireNonNull(Files.createDirectory(staging).getParent()));
            });
        }
        return List.of();
    }

    @Override
    public Draft create(String name) {
        // This rejects a name that the file system cannot have, before anything is written.
        store.resolve(target + name);
        Draft draft = new Draft(name, UUID.randomUUID().toString());
        onVolume(() -> Files.createFile(staging().resolve(draft.id())));
        return draft;
    }

    @Override
    public DraftWriter write(Draft draft, long offset, int partSize, ByteBuffer buffer) {

        return new VolumeWriter(store, target + draft.name(), staging().resolve(draft.id()), offset);
    }

    @Override
    public void sync(List<Draft> drafts) {
        Path staging = staging();
        Queue<Draft> left = new ConcurrentLinkedQueue<>(drafts);
        OrderedPipeline.fork(
                Math.min(CONCURRENT_SYNCS, drafts.size()),
                _ -> onVolume(() -> {
                    for (Draft draft; (draft = left.poll()) != null; ) {
                        DISK.sync(staging.resolve(draft.id()));
                    }
                }));
        onVolume(() -> DISK.sync(staging));
    }

    @Override
    public void discard(Draft draft) {
        findStaging().ifPresent(staging -> onVolume(() -> Files.deleteIfExists(staging.resolve(draft.id()))));
    }

    @Override
    public void publish(List<StagedFile> files, byte @Nullable [] manifest) {
        Path place = store.resolve(target);
        onVolume(() -> {
            if (manifest == null) {
                publishFile(files.getFirst(), place);
            } else if (!hasContent(place.resolve(MANIFEST), manifest)) {
                publishDirectory(assemble(files, manifest, place), place);
            }
            for (Path each = place; each != null && each.startsWith(store.root()); each = each.getParent()) {
                // Any of the ancestors may be new.
                if (Files.isDirectory(each) && Files.isReadable(each)) {
                    DISK.sync(each);
                }
            }
        });
    }

    private static boolean hasContent(Path file, byte[] content) throws IOException {
        return hasSize(file, content.length) && Arrays.equals(Files.readAllBytes(file), content);
    }

    private static boolean hasSize(Path file, long size) throws IOException {
        return Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS) && Files.size(file) == size;
    }

    /** A draft that is gone has been published by an earlier call, if the target has its size. */
    private void publishFile(StagedFile file, Path place) throws IOException {
        Optional<Path> draft =
                findStaging().map(staging -> staging.resolve(file.draft().id()));
        if (draft.filter(Files::exists).isPresent() || !hasSize(place, file.size())) {
            Path source = staging().resolve(file.draft().id());
            checkSize(source, file);
            Files.createDirectories(requireNonNull(place.getParent()));
            move(source, place);
        }
    }

    private void checkSize(Path written, StagedFile file) throws IOException {
        if (!hasSize(written, file.size())) {
            String cause = "A file that was written for this output has been changed or deleted";
            throw StoreErrors.refused(store.nameOf(target + file.draft().name()), cause);
        }
    }

    /** Gives the drafts their names in a directory that is still hidden, and returns that. */
    private Path assemble(List<StagedFile> files, byte[] manifest, Path place) throws IOException {
        Path staging = staging();
        Path assembled = Files.createDirectories(staging.resolve(ASSEMBLED));
        Set<Path> directories = new LinkedHashSet<>();
        for (StagedFile file : files) {
            Path draft = staging.resolve(file.draft().id());
            Path named = assembled.resolve(file.draft().name());
            if (Files.exists(draft)) {
                directories.add(Files.createDirectories(requireNonNull(named.getParent())));
                Files.move(draft, named);
            }
            checkSize(Files.exists(named) ? named : place.resolve(file.draft().name()), file);
        }
        DISK.sync(Files.write(assembled.resolve(MANIFEST), manifest));
        directories.add(assembled);
        IOConsumer.forEach(directories, DISK::sync);
        return assembled;
    }

    /** A directory that exists may be a mount point, or have permissions of its own. It is filled entry by entry. */
    private void publishDirectory(Path assembled, Path place) throws IOException {
        if (!Files.exists(place)) {
            Files.createDirectories(requireNonNull(place.getParent()));
            move(assembled, place);
            return;
        }
        List<String> names = new ArrayList<>(VolumeStore.namesIn(assembled));
        names.remove(MANIFEST);
        names.sort(FileInfo.PATH_ORDER);
        for (String name : names) {
            move(assembled.resolve(name), place.resolve(name));
        }
        DISK.sync(place);
        move(assembled.resolve(MANIFEST), place.resolve(MANIFEST));
    }

    /** Renames without replacing. */
    private void move(Path source, Path place) throws IOException {
        try {
            Files.move(source, place);
        } catch (FileAlreadyExistsException | DirectoryNotEmptyException e) {
            throw StoreErrors.outputExists(store.nameOf(target));
        }
    }

    /** A file has been published by this job if it has left the hidden directory. */
    @Override
    public void retract(List<StagedFile> files) {
        Path staging = findStaging().orElse(null);
        if (staging == null || !Files.exists(staging.resolve(ASSEMBLED))) {
            return;
        }
        onVolume(() -> {
            for (StagedFile file : files) {
                String name = file.draft().name();
                Path published = store.resolve(target + name);
                if (Files.notExists(staging.resolve(file.draft().id()))
                        && Files.notExists(staging.resolve(ASSEMBLED).resolve(name))
                        && hasSize(published, file.size())) {
                    Files.delete(published);
                    Path parent = requireNonNull(published.getParent());
                    if (name.contains("/") && VolumeStore.namesIn(parent).isEmpty()) {
                        Files.delete(parent);
                    }
                }
            }
        });
    }

    @Override
    public void cleanUp(List<String> spared) {
        findStaging().ifPresent(staging -> onVolume(() -> delete(staging)));
    }

    /** Follows no symbolic link. */
    private static void delete(Path path) throws IOException {
        if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
            IOConsumer.forEach(VolumeStore.namesIn(path), name -> delete(path.resolve(name)));
        }
        Files.deleteIfExists(path);
    }
}
