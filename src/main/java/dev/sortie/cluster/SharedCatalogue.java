package dev.sortie.cluster;

import static java.util.Objects.requireNonNull;

import dev.sortie.job.Catalogue;
import dev.sortie.job.JobName;
import dev.sortie.job.Manifest;
import dev.sortie.job.ManifestFiles;
import dev.sortie.link.Call;
import dev.sortie.link.Node;
import dev.sortie.link.Peer;
import dev.sortie.problem.Category;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The catalogue of a cluster, over the {@link Ledger} of every replica. A change is made under a lock, on what a majority
 * says is the latest, and counts once a majority has synced it. So nothing needs rebuilding after a full stop.
 */
final class SharedCatalogue implements Catalogue {
    private final Node node;
    private final Ledger ledger;
    private final Clock clock;

    SharedCatalogue(Node node, Ledger ledger, Clock clock) {
        this.node = node;
        this.ledger = ledger;
        this.clock = clock;
    }

    @Override
    public @Nullable Manifest find(JobName name) {
        return latest(name).filter(manifest -> !manifest.isTombstone()).orElse(null);
    }

    @Override
    public Collection<Manifest> all() {
        return ledger.jobs();
    }

    @Override
    public @Nullable Manifest update(JobName name, Change change) {
        checkMajority(node.peers().size());
        return node.<@Nullable Manifest>exclusively(name.owner() + "/" + name.id(), () -> {
            Optional<Manifest> latest = latest(name);
            Manifest before = latest.filter(manifest -> !manifest.isTombstone()).orElse(null);
            Manifest after = change.apply(before);
            if (Objects.equals(before, after)) {
                return after;
            }
            // By the clock, a change that reached only a minority is outranked by the next, which never saw it.
            long revision = Math.max(
                    latest.map(Manifest::revision).orElse(0L) + 1,
                    ChronoUnit.MICROS.between(Instant.EPOCH, clock.instant()));
            Manifest written = (after != null ? after : requireNonNull(before).tombstone()).withRevision(revision);
            Map<Peer, Boolean> stored = node.askAll(Ledger.class, new Ledger.Store(ManifestFiles.encode(written)));
            checkMajority(Collections.frequency(stored.values(), true));
            return after == null ? null : written;
        });
    }

    private Optional<Manifest> latest(JobName name) {
        return Ledger.latest(fromMajority(new Ledger.Latest(name)));
    }

    /** Fetches what this replica has missed. When it returns, the ledger has all that was acknowledged before the call. */
    void catchUp() {
        Map<Peer, Long> digests = node.askAll(Ledger.class, new Ledger.Digest());
        checkMajority(digests.size());
        if (!digests.containsKey(node.self()) || Set.copyOf(digests.values()).size() > 1) {
            fromMajority(ledger.missing()).forEach(ledger::store);
        }
        ledger.forgetExpired(clock.instant());
    }

    private List<Manifest> fromMajority(Call<Ledger, List<byte[]>> question) {
        Map<Peer, List<byte[]>> answers = node.askAll(Ledger.class, question);
        checkMajority(answers.size());
        return answers.values().stream()
                .flatMap(List::stream)
                .map(ManifestFiles::decode)
                .toList();
    }

    private void checkMajority(int replicas) {
        if (replicas < node.majority()) {
            throw Category.UNAVAILABLE.because("Jobs need a majority of the " + node.size()
                    + " replicas, and this one reaches " + replicas + ". Try again shortly, or on another replica.");
        }
    }
}
