package dev.sortie.job.catalog;

import static java.util.Objects.requireNonNull;

import dev.sortie.io.store.StorePath;
import dev.sortie.job.model.Attempt;
import dev.sortie.job.model.Execution;
import dev.sortie.job.model.Job;
import dev.sortie.job.model.JobName;
import dev.sortie.job.model.JobState;
import dev.sortie.job.model.Manifest;
import dev.sortie.job.model.SortTask;
import dev.sortie.job.model.StoredRun;
import dev.sortie.runtime.caller.CallerCounts;
import java.time.Instant;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Set;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/**
 * The manifests, indexed for every query so that no request or background task scans them all. Not thread-safe: read it
 * through {@link CatalogState#read}.
 */
public final class JobTable {

    /** Heap bytes per job and per run. A one-run job measures 2.3 KB, and 25% more while the log is replayed. */
    private static final long HEAP_PER_JOB = 4000;

    private static final long HEAP_PER_RUN = 1000;
    private static final long HEAP_PER_INPUT_FILE = 600;

    private final Map<UUID, Manifest> byId = new HashMap<>();
    private final Map<JobName, UUID> byName = new HashMap<>();
    private final Map<String, NavigableMap<ListPosition, UUID>> byOwner = new HashMap<>();
    private final Map<String, NavigableSet<Job>> failedByOwner = new HashMap<>();
    private final NavigableSet<Job> byExpiry =
            new TreeSet<>(Comparator.comparing(Job::expiresAt).thenComparing(Job::uuid));
    private final Set<UUID> sorting = new HashSet<>();
    private final NavigableSet<Job> executing =
            new TreeSet<>(Comparator.comparing(ListPosition::of).reversed());
    private final Map<UUID, StorePath> outputsInUse = new HashMap<>();
    private final Map<UUID, OpenAttempt> attempts = new HashMap<>();

    /** Each run with the jobs that share it. The first asks for the most copies, and stands for all. */
    private final Map<UUID, List<ListedRun>> runs = new HashMap<>();

    /** Run ids grouped by their holders. The number of groups is small, however many runs there are. */
    private final Map<Holders, Set<UUID>> byHolders = new HashMap<>();

    private final Consumer<UUID> onRunReleased;
    private long executionChanges;
    private final CallerCounts heapByOwner = new CallerCounts();
    private long heap;

    /** A place in an owner's list of jobs, which runs from the newest to the oldest. */
    public record ListPosition(Instant createdAt, UUID job) implements Comparable<ListPosition> {
        public static ListPosition of(Job job) {
            return new ListPosition(job.createdAt(), job.uuid());
        }

        @Override
        public int compareTo(ListPosition other) {
            int byTime = other.createdAt.compareTo(createdAt);
            return byTime != 0 ? byTime : other.job.compareTo(job);
        }
    }

    /** An attempt that is under way, with what it is for. */
    public record OpenAttempt(Attempt attempt, Job job, int part) {}

    /** A run with its job. */
    public record ListedRun(StoredRun held, Job job) {
        public Holders holders() {
            return new Holders(held.holders(), job.request().copies());
        }
    }

    /** The replicas that hold some runs, and how many copies their jobs ask for. */
    public record Holders(List<String> replicas, int copies) {
        /** Whether fewer than {@code copies} of the holders are in {@code counted}. */
        public boolean isShortWithin(Set<String> counted) {
            return replicas.stream().filter(counted::contains).count() < copies;
        }
    }

    /** The listener hears of each run that leaves a job or changes its holders. */
    JobTable(Consumer<UUID> onRunReleased) {
        this.onRunReleased = onRunReleased;
    }

    public @Nullable Manifest find(UUID job) {
        return byId.get(job);
    }

    public @Nullable Manifest find(JobName name) {
        UUID job = byName.get(name);
        return job == null ? null : byId.get(job);
    }

    public Collection<Manifest> all() {
        return Collections.unmodifiableCollection(byId.values());
    }

    /** An owner's jobs, newest first, from the start or after a position. */
    public Stream<Manifest> list(String owner, @Nullable ListPosition after) {
        NavigableMap<ListPosition, UUID> jobs = byOwner.getOrDefault(owner, Collections.emptyNavigableMap());
        Iterator<UUID> following =
                (after == null ? jobs : jobs.tailMap(after, false)).values().iterator();
        // The stream of a submap would count all its entries first.
        return StreamSupport.stream(Spliterators.spliteratorUnknownSize(following, Spliterator.ORDERED), false)
                .map(this::get)
                .filter(manifest -> !manifest.isDeleted());
    }

    public Stream<Job> expiredAt(Instant time) {
        return byExpiry.stream().takeWhile(job -> !job.expiresAt().isAfter(time));
    }

    public List<Manifest> sorting() {
        return sorting.stream().map(this::get).toList();
    }

    /** The jobs that are queued or run tasks, oldest first. */
    public List<Manifest> executing() {
        return executing.stream().map(job -> get(job.uuid())).toList();
    }

    /** Changes whenever a job enters or leaves {@link #executing}. */
    public long executionChanges() {
        return executionChanges;
    }

    /** An estimate of the heap that all jobs take, in bytes. */
    long heap() {
        return heap;
    }

    long heapOf(String owner) {
        return heapByOwner.get(owner);
    }

    private void countHeap(Manifest manifest, int sign) {
        long files = manifest.isExecuting()
                ? requireNonNull(manifest.execution()).files().size()
                : 0;
        long bytes = HEAP_PER_JOB + manifest.contents().runs().size() * HEAP_PER_RUN + files * HEAP_PER_INPUT_FILE;
        heap += sign * bytes;
        heapByOwner.add(manifest.job().name().owner(), sign * bytes);
    }

    public int countOf(String owner) {
        return byOwner.getOrDefault(owner, Collections.emptyNavigableMap()).size();
    }

    /** The outputs of the jobs that have not ended. */
    Stream<StorePath> outputsInUse() {
        return outputsInUse.values().stream();
    }

    public @Nullable OpenAttempt attempt(UUID id) {
        return attempts.get(id);
    }

    public List<OpenAttempt> attempts() {
        return List.copyOf(attempts.values());
    }

    public @Nullable ListedRun run(UUID id) {
        List<ListedRun> listings = runs.get(id);
        return listings == null ? null : listings.getFirst();
    }

    /** The run as each job that shares it lists it. All have the same holders. */
    List<ListedRun> listingsOf(UUID run) {
        return runs.getOrDefault(run, List.of());
    }

    public boolean isHeldBy(UUID run, String replica) {
        ListedRun listed = run(run);
        return listed != null && listed.held().holders().contains(replica);
    }

    /** Whether only jobs that go from {@code input} to {@code output} list the run. They can sort it again, unless another job has made it. */
    public boolean isTemporary(ListedRun listed) {
        return listingsOf(listed.held().run().id()).stream()
                .noneMatch(listing -> listing.job().request().keepsRuns() || isInherited(listing));
    }

    private boolean isInherited(ListedRun listing) {
        Execution execution = get(listing.job().uuid()).execution();
        return execution != null
                && execution.sorts().stream()
                        .map(SortTask::result)
                        .anyMatch(result -> result != null
                                && result.replica().equals(SortTask.Output.SHARED)
                                && result.runs().contains(listing.held().run().id()));
    }

    /** The runs whose holders pass a test. */
    public Stream<ListedRun> runs(Predicate<Holders> test) {
        return groups(test).flatMap(Set::stream).map(id -> requireNonNull(run(id)));
    }

    public long countRuns(Predicate<Holders> test) {
        return groups(test).mapToLong(Set::size).sum();
    }

    private Stream<Set<UUID>> groups(Predicate<Holders> test) {
        return byHolders.entrySet().stream()
                .filter(group -> test.test(group.getKey()))
                .map(Map.Entry::getValue);
    }

    Manifest get(UUID job) {
        return requireNonNull(byId.get(job));
    }

    /** An owner's failed jobs, newest first. */
    NavigableSet<Job> failures(String owner) {
        return failedByOwner.computeIfAbsent(owner, _ -> new TreeSet<>(Comparator.comparing(ListPosition::of)));
    }

    /** Adds a job, whose name must be free. */
    void add(Manifest manifest) {
        Job job = manifest.job();
        byName.put(job.name(), job.uuid());
        byOwner.computeIfAbsent(job.name().owner(), _ -> new TreeMap<>()).put(ListPosition.of(job), job.uuid());

        update(manifest, List.of(), manifest.contents().runs());
    }

    /** Replaces a manifest, and finds out by itself which runs have changed. */
    void replace(Manifest manifest) {
        List<StoredRun> before = get(manifest.job().uuid()).contents().runs();
        List<StoredRun> after = manifest.contents().runs();
        update(manifest, without(before, after), without(after, before));
    }

    private static List<StoredRun> without(List<StoredRun> runs, List<StoredRun> others) {
        Set<StoredRun> excluded = new HashSet<>(others);
        return runs.stream().filter(held -> !excluded.contains(held)).toList();
    }

    /** Replaces a manifest. The caller lists the changed runs, so that the cost does not grow with the job's runs. */
    void update(Manifest manifest, List<StoredRun> removedRuns, List<StoredRun> addedRuns) {
        Job job = manifest.job();
        Manifest old = byId.put(job.uuid(), manifest);
        if (old != null) {
            unindex(old, removedRuns);
        }
        countHeap(manifest, 1);
        manifest.attempts().forEach((part, attempt) -> attempts.put(attempt.id(), new OpenAttempt(attempt, job, part)));
        if (!manifest.isDeleted()) {
            byExpiry.add(job);
        }
        if (job.request().output() != null && !manifest.state().isFinal()) {
            outputsInUse.put(job.uuid(), job.request().output().path());
        }
        executionChanges += manifest.isExecuting() != (old != null && old.isExecuting()) ? 1 : 0;
        if (manifest.isExecuting()) {
            executing.add(job);

        } else if (manifest.needsCompaction()) {
            sorting.add(job.uuid());
        } else if (manifest.state() == JobState.FAILED) {
            failures(job.name().owner()).add(job);
        }
        for (StoredRun held : addedRuns) {
            UUID id = held.run().id();
            relist(id, Stream.concat(listingsOf(id).stream(), Stream.of(new ListedRun(held, job))));
        }
    }

    private void relist(UUID id, Stream<ListedRun> listings) {
        ListedRun old = run(id);
        if (old != null) {
            byHolders.computeIfPresent(old.holders(), (_, ids) -> ids.remove(id) && ids.isEmpty() ? null : ids);
        }
        List<ListedRun> now = listings.sorted(
                        Comparator.comparingInt(each -> -each.job().request().copies()))
                .toList();

        runs.compute(id, (_, _) -> now.isEmpty() ? null : now);
        if (!now.isEmpty()) {
            byHolders
                    .computeIfAbsent(now.getFirst().holders(), _ -> new HashSet<>())
                    .add(id);
        }
    }

    void remove(Manifest manifest) {
        Job job = manifest.job();
        byId.remove(job.uuid());
        byName.remove(job.name());
        requireNonNull(byOwner.get(job.name().owner())).remove(ListPosition.of(job));
        executionChanges += manifest.isExecuting() ? 1 : 0;
        unindex(manifest, manifest.contents().runs());
    }

    private void unindex(Manifest old, List<StoredRun> removedRuns) {
        Job job = old.job();
        old.attempts().values().forEach(attempt -> attempts.remove(attempt.id()));
        byExpiry.remove(job);
        outputsInUse.remove(job.uuid());
        executing.remove(job);
        countHeap(old, -1);
        sorting.remove(job.uuid());
        failures(job.name().owner()).remove(job);
        for (StoredRun held : removedRuns) {
            UUID id = held.run().id();
            relist(
                    id,
                    listingsOf(id).stream()
                            .filter(listed -> !listed.job().uuid().equals(job.uuid())));
            onRunReleased.accept(id);
        }
    }
}
