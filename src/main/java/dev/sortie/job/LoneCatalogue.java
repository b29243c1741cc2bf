package dev.sortie.job;

import dev.sortie.problem.ProblemException;
import dev.sortie.store.FileKind;
import dev.sortie.store.Storage;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The catalogue of a lone replica: a map in memory over the manifests on its disk. */
public final class LoneCatalogue implements Catalogue {
    private final Storage storage;
    private final ManifestFiles files;
    private final Map<JobName, Manifest> manifests = new ConcurrentHashMap<>();

    /** Changes that failed, may be on disk all the same, and could not be undone. Their runs are spared meanwhile. */
    private final Map<JobName, Manifest> strays = new ConcurrentHashMap<>();

    /** Jobs share these locks, which are held through a sync, so there are many. */
    private final List<Object> locks = Stream.generate(Object::new).limit(256).toList();

    /** Recovers the jobs on disk, and removes the files that belong to none. */
    public LoneCatalogue(Storage storage) {
        this.storage = storage;
        this.files = new ManifestFiles(storage);
        ManifestFiles.Found found = files.readAll();
        Set<UUID> orphans = new HashSet<>(storage.list(FileKind.RUN));
        for (Manifest manifest : found.manifests()) {
            if (manifest.isTombstone()) {
                files.change(manifest, null);
                continue;
            }
            manifests.merge(manifest.job().name(), manifest, this::keepLater);
        }
        manifests.values().forEach(manifest -> runsOf(manifest).forEach(orphans::remove));
        if (found.complete()) {
            orphans.forEach(id -> storage.delete(FileKind.RUN, id));
        }
    }

    /** A name is taken twice if it was used again while its manifest could not be read. */
    private Manifest keepLater(Manifest one, Manifest other) {
        boolean later = one.job().createdAt().isAfter(other.job().createdAt());
        files.change(later ? other : one, null);
        return later ? one : other;
    }

    @Override
    public @Nullable Manifest find(JobName name) {
        return manifests.get(name);
    }

    @Override
    public Collection<Manifest> all() {
        return List.copyOf(manifests.values());
    }

    @Override
    public @Nullable Manifest update(JobName name, Change change) {
        synchronized (locks.get(Math.floorMod(name.hashCode(), locks.size()))) {
            Manifest before = manifests.get(name);
            Manifest after = change.apply(before);
            if (isPromise(before, after)) {
                undoStray(name, before);
            }
            try {
                files.change(before, after);
            } catch (ProblemException e) {
                undo(before, after);
                throw e;
            }
            return manifests.compute(name, (_, _) -> after);
        }
    }

    /** Whether a caller will count on the change after a restart. Work that merely ends must never be refused. */
    private static boolean isPromise(@Nullable Manifest before, @Nullable Manifest after) {
        Manifest stored = before == null ? null : before.durable();
        return after == null
                ? stored != null || before == null || before.attempts().isEmpty()
                : !Objects.equals(stored, after.durable());
    }

    /** A change that failed may have reached the disk all the same, and should not come to light at the next start. */
    private void undo(@Nullable Manifest before, @Nullable Manifest after) {
        if (after == null) {
            files.change(null, before);
        } else if (storage.isInDoubt(FileKind.JOB, after.job().uuid())) {
            strays.put(after.job().name(), after);
            addedRuns(before, after).forEach(id -> storage.spare(FileKind.RUN, id));
            undoStray(after.job().name(), before);
        }
    }

    private void undoStray(JobName name, @Nullable Manifest current) {
        Manifest stray = strays.get(name);
        if (stray != null) {
            files.change(stray, current);
            strays.remove(name);
            addedRuns(current, stray).forEach(id -> storage.deleteSpared(FileKind.RUN, id));
        }
    }

    private static Set<UUID> addedRuns(@Nullable Manifest before, Manifest after) {
        Set<UUID> added = new HashSet<>(runsOf(after));
        if (before != null) {
            runsOf(before).forEach(added::remove);
        }
        return added;
    }

    private static List<UUID> runsOf(Manifest manifest) {
        return manifest.contents().runs().stream().map(held -> held.run().id()).toList();
    }
}
