package dev.sortie.io.volume;

import static java.util.Objects.requireNonNull;

import dev.sortie.io.Disk;
import dev.sortie.io.LocalDisk;
import dev.sortie.io.store.Destination;
import dev.sortie.io.store.Draft;
import dev.sortie.io.store.DraftWriter;
import dev.sortie.io.store.StagedFile;
import dev.sortie.io.store.StoreErrors;
import dev.sortie.io.store.StorePath;
import dev.sortie.runtime.error.ProblemException;
import dev.sortie.runtime.thread.OrderedPipeline;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.io.function.IORunnable;
import org.jspecify.annotations.Nullable;

/**
 * An output on a volume. Its drafts lie in a hidden directory, in the target if that exists, or else in its nearest
 * ancestor, so that they are on the same file system. A new directory is put together there and appears by one rename.
 *
 * <p>An attempt that was given up may still be running. So each step takes it for success if another attempt has made it.
 */
record VolumeDestination(VolumeStore store, String target, UUID job, Disk disk) implements Destination {
    /** The name under which the whole output is put together in the hidden directory. */
    private static final String ASSEMBLED = "output";

    /** The ending that the hidden directory's name gets before the directory is deleted. */
    private static final String REMOVED = ".removed";

    /** How many files are synced at once. The file system then commits their metadata together. */
    private static final int CONCURRENT_SYNCS = 16;

    VolumeDestination(VolumeStore store, String target, UUID job) {
        this(store, target, job, new LocalDisk());
    }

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
    public void prepare() {
        if (findStaging().isEmpty()) {
            onVolume(() -> {
                Path staging = stagingPlaces().findFirst().orElseThrow(() -> new NoSuchFileException(target));
                disk.sync(requireNonNull(createIfMissing(staging).getParent()));
            });
        }
    }

    @Override
    public List<Draft> listDrafts() {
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
        OrderedPipeline.forEach(
                drafts, CONCURRENT_SYNCS, draft -> onVolume(() -> disk.sync(staging.resolve(draft.id()))));
        onVolume(() -> disk.sync(staging));
    }

    @Override
    public void discard(Draft draft) {
        findStaging().ifPresent(staging -> onVolume(() -> Files.deleteIfExists(staging.resolve(draft.id()))));
    }

    @Override
    public void publish(List<StagedFile> files, byte @Nullable [] manifest) {
        Path place = store.resolve(target);
        onVolume(() -> {
            try {
                if (manifest == null) {
                    publishFile(files.getFirst(), place);
                } else if (!isPublished(files, manifest, place)) {
                    publishDirectory(files, assemble(files, manifest, place), place);
                }
            } catch (IOException | ProblemException e) {
                if (!isPublished(files, manifest, place)) {
                    throw e;
                }
            }
        });
        try {
            // Any of the ancestors may be new.
            for (Path each = place; each != null && each.startsWith(store.root()); each = each.getParent()) {
                if (Files.isDirectory(each) && Files.isReadable(each)) {
                    disk.sync(each);
                }
            }
        } catch (IOException e) {
            // Readers may have seen the output, so the job must not fail now. It tries again instead.
            throw StoreErrors.unavailable(store.nameOf(target), "A directory cannot be synced")
                    .causedBy(e);
        }
    }

    /** A single file's draft that is gone has been published, if the target has its size. */
    private boolean isPublished(List<StagedFile> files, byte @Nullable [] manifest, Path place) throws IOException {
        if (manifest != null) {
            return hasContent(place.resolve(MANIFEST), manifest);
        }
        StagedFile file = files.getFirst();
        return findStaging()
                        .filter(staging ->
                                Files.exists(staging.resolve(file.draft().id())))
                        .isEmpty()
                && hasSize(place, file.size());
    }

    private static boolean hasContent(Path file, byte[] content) throws IOException {
        return hasSize(file, content.length) && Arrays.equals(Files.readAllBytes(file), content);
    }

    private static boolean hasSize(Path file, long size) {
        return Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)
                && file.toFile().length() == size;
    }

    private void publishFile(StagedFile file, Path place) throws IOException {
        Path draft = staging().resolve(file.draft().id());
        checkSize(file, draft);
        Files.createDirectories(requireNonNull(place.getParent()));
        move(draft, place);
    }

    /** {@code places} are in the order in which the file passes through them. */
    private void checkSize(StagedFile file, Path... places) {
        if (Stream.of(places).noneMatch(place -> hasSize(place, file.size()))) {
            String cause = "A file that was written for this output has been changed or deleted";
            throw StoreErrors.refused(store.nameOf(target + file.draft().name()), cause);
        }
    }

    /** Gives the drafts their names in a directory that is still hidden, and returns that. */
    private Path assemble(List<StagedFile> files, byte[] manifest, Path place) throws IOException {
        Path staging = staging();
        Path assembled = createIfMissing(staging.resolve(ASSEMBLED));
        Set<Path> directories = new LinkedHashSet<>();
        for (StagedFile file : files) {
            Path draft = staging.resolve(file.draft().id());
            Path named = assembled.resolve(file.draft().name());
            directories.add(requireNonNull(named.getParent()));
            if (Files.exists(draft)) {
                createIfMissing(named.getParent());
                unlessGone(draft, () -> disk.replace(draft, named));
            }
            checkSize(file, named, place.resolve(file.draft().name()));
        }
        // Written in place, the manifest could be cut short just as another attempt publishes it.
        Path draft = Files.write(staging.resolve(UUID.randomUUID().toString()), manifest);
        disk.sync(draft);
        disk.replace(draft, assembled.resolve(MANIFEST));
        directories.add(assembled);
        IOConsumer.forEach(directories, directory -> unlessGone(directory, () -> disk.sync(directory)));
        return assembled;
    }

    /** Unlike {@link Files#createDirectories}, this cannot bring back a hidden directory that has been removed. */
    private static Path createIfMissing(Path directory) throws IOException {
        try {
            return Files.createDirectory(directory);
        } catch (FileAlreadyExistsException e) {
            return directory;
        }
    }

    /** Runs a step, which may fail if another attempt has moved {@code path} on. */
    private static void unlessGone(Path path, IORunnable step) throws IOException {
        try {
            step.run();
        } catch (NoSuchFileException e) {
            if (Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
                throw e;
            }
        }
    }

    /** A directory that exists may be a mount point, or have permissions of its own. It is filled entry by entry. */
    private void publishDirectory(List<StagedFile> files, Path assembled, Path place) throws IOException {
        if (!Files.exists(place)) {
            Files.createDirectories(requireNonNull(place.getParent()));
            move(assembled, place);
            return;
        }
        Set<String> names = new LinkedHashSet<>();
        files.forEach(file -> names.add(file.draft().name().replaceFirst("(?s)/.*", "")));
        // What is there must have come from here. Otherwise the job fails before a reader can see any of its files.
        for (String name : visibleNames(place)) {
            if (!names.contains(name) || Files.exists(assembled.resolve(name))) {
                throw StoreErrors.outputExists(store.nameOf(target));
            }
        }
        IOConsumer.forEach(names, name -> move(assembled.resolve(name), place.resolve(name)));
        disk.sync(place);
        move(assembled.resolve(MANIFEST), place.resolve(MANIFEST));
    }

    /** Renames without replacing, unless that has been done. */
    private void move(Path source, Path place) throws IOException {
        if (!Files.exists(place, LinkOption.NOFOLLOW_LINKS)) {
            try {
                disk.replace(source, place);
            } catch (NoSuchFileException e) {
                if (!Files.exists(place, LinkOption.NOFOLLOW_LINKS)) {
                    throw e;
                }
            }
        } else if (Files.exists(source)) {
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

    /**
     * The hidden directory is renamed first. Then no attempt can add to it, and after a crash {@link #retract} does not
     * take a draft that has been deleted for one that has been published.
     */
    @Override
    public void cleanUp() {
        onVolume(() -> IOConsumer.forEach(stagingPlaces().toList(), staging -> {
            Path removed = staging.resolveSibling(staging.getFileName() + REMOVED);
            delete(removed);
            if (Files.isDirectory(staging, LinkOption.NOFOLLOW_LINKS)) {
                unlessGone(staging, () -> disk.replace(staging, removed));
                delete(removed);
            }
        }));
    }

    /** Follows no symbolic link. */
    private void delete(Path path) throws IOException {
        if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
            unlessGone(path, () -> IOConsumer.forEach(VolumeStore.namesIn(path), name -> delete(path.resolve(name))));
        }
        if (Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
            disk.delete(path);
        }
    }
}
