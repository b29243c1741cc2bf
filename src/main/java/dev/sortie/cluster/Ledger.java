package dev.sortie.cluster;

import dev.sortie.job.JobName;
import dev.sortie.job.Manifest;
import dev.sortie.job.ManifestFiles;
import dev.sortie.link.Call;
import dev.sortie.store.Storage;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * This replica's copy of all manifests, in memory and on its disk. Thread-safe.
 *
 * <p>Of two manifests of one job, the later revision wins, and a tombstone wins over any. A tombstone is kept until its job
 * would have expired, so a replica that was away can never bring a deleted job back.
 */
final class Ledger {
    private final ManifestFiles files;
    private final boolean complete;

    /** Each inner map is immutable. A name has several jobs when it has been used again. */
    private final Map<JobName, Map<UUID, Manifest>> byName = new ConcurrentHashMap<>();

    /** The manifest with the latest revision under a name, if any. */
    record Latest(JobName name) implements Call<Ledger, List<byte[]>> {
        @Override
        public List<byte[]> serve(Ledger ledger) {
            return latest(ledger.byName.getOrDefault(name, Map.of()).values()).stream()
                    .map(ManifestFiles::encode)
                    .toList();
        }
    }

    /** Takes a manifest in, and answers once it is synced whether it is what the ledger now has. */
    @SuppressWarnings("ArrayRecordComponent")
    record Store(byte[] manifest) implements Call<Ledger, Boolean> {
        @Override
        public Boolean serve(Ledger ledger) {
            return ledger.store(ManifestFiles.decode(manifest));
        }
    }

    /** The manifests that are newer than these revisions, or are not among them. */
    record Newer(Map<UUID, Long> revisions) implements Call<Ledger, List<byte[]>> {
        @Override
        public List<byte[]> serve(Ledger ledger) {
            return ledger.everything()
                    .filter(manifest -> rank(manifest)
                            > revisions.getOrDefault(manifest.job().uuid(), -1L))
                    .map(ManifestFiles::encode)
                    .toList();
        }
    }

    /** A sum over all revisions, which is the same on replicas that are in step. */
    record Digest() implements Call<Ledger, Long> {
        @Override
        public Long serve(Ledger ledger) {
            return ledger.everything()
                    .mapToLong(manifest -> (manifest.job().uuid().getMostSignificantBits() | 1) * rank(manifest))
                    .sum();
        }
    }

    Ledger(Storage storage) {
        this.files = new ManifestFiles(storage);
        ManifestFiles.Found found = files.readAll();
        this.complete = found.complete();
        byName.putAll(found.manifests().stream()
                .collect(Collectors.groupingBy(
                        manifest -> manifest.job().name(),
                        Collectors.toMap(manifest -> manifest.job().uuid(), manifest -> manifest))));
    }

    /** Whether every manifest on disk could be read. */
    boolean isComplete() {
        return complete;
    }

    static Optional<Manifest> latest(Collection<Manifest> manifests) {
        Set<UUID> deleted = manifests.stream()
                .filter(Manifest::isTombstone)
                .map(each -> each.job().uuid())
                .collect(Collectors.toSet());
        return manifests.stream()
                .filter(each ->
                        each.isTombstone() || !deleted.contains(each.job().uuid()))
                .max(Comparator.comparingLong(Manifest::revision));
    }

    private static long rank(Manifest manifest) {
        return manifest.isTombstone() ? Long.MAX_VALUE : manifest.revision();
    }

    /** The jobs that exist. */
    List<Manifest> jobs() {
        return byName.values().stream()
                .flatMap(jobs -> latest(jobs.values()).stream())
                .filter(manifest -> !manifest.isTombstone())
                .toList();
    }

    Newer missing() {
        return new Newer(
                everything().collect(Collectors.toMap(manifest -> manifest.job().uuid(), Ledger::rank)));
    }

    boolean store(Manifest manifest) {
        UUID uuid = manifest.job().uuid();
        change(manifest.job().name(), jobs -> {
            Manifest old = jobs.get(uuid);
            if (old == null || rank(manifest) > rank(old)) {
                files.change(old, manifest);
                jobs.put(uuid, manifest);
            }
        });
        Manifest now = byName.getOrDefault(manifest.job().name(), Map.of()).get(uuid);
        return now != null && rank(now) == rank(manifest);
    }

    /** Every replica forgets an expired job by its own clock, tombstone and all. */
    void forgetExpired(Instant now) {
        everything()
                .filter(manifest -> manifest.job().expiresAt().isBefore(now))
                .toList()
                .forEach(expired -> change(
                        expired.job().name(),
                        jobs -> files.change(jobs.remove(expired.job().uuid()), null)));
    }

    private void change(JobName name, Consumer<Map<UUID, Manifest>> edit) {
        byName.compute(name, (_, old) -> {
            Map<UUID, Manifest> jobs = new HashMap<>(old == null ? Map.of() : old);
            edit.accept(jobs);
            return jobs.isEmpty() ? null : jobs;
        });
    }

    private Stream<Manifest> everything() {
        return byName.values().stream().flatMap(jobs -> jobs.values().stream());
    }
}
