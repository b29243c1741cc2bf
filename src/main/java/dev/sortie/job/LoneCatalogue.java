package dev.sortie.job;

import dev.sortie.problem.ProblemException;
import dev.sortie.store.FileKind;
import dev.sortie.store.Storage;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The catalogue of a lone replica: a map in memory over the manifests on its disk. */
public final class LoneCatalogue implements Catalogue {
    private final ManifestFiles files;
    private final Map<JobName, Manifest> manifests = new ConcurrentHashMap<>();

    /** Jobs share these locks, which are held through a sync, so there are many. */
    private final List<Object> locks = Stream.generate(Object::new).limit(256).toList();

    /** Recovers the jobs on disk, and removes the files that belong to none. */
    public LoneCatalogue(Storage storage) {
        this.files = new ManifestFiles(storage);
        ManifestFiles.Found found = files.readAll();
        Set<UUID> orphans = new HashSet<>(storage.list(FileKind.RUN));
        for (Manifest manifest : found.manifests()) {
            if (manifest.isTombstone()) {
                files.change(manifest, null);
                continue;
            }
            manifests.put(manifest.job().name(), manifest);
            manifest.contents().runs().forEach(held -> orphans.remove(held.run().id()));
        }
        if (found.complete()) {
            orphans.forEach(id -> storage.delete(FileKind.RUN, id));
        }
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
            try {
                files.change(before, after);
            } catch (ProblemException e) {
                // The change may have reached the disk all the same, and must not come to light at the next start.
                files.change(after, before);
                throw e;
            }
            return manifests.compute(name, (_, _) -> after);
        }
    }
}
