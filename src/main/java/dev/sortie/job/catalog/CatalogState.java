package dev.sortie.job.catalog;

import static java.util.Objects.requireNonNull;

import dev.sortie.job.model.Job;
import dev.sortie.job.model.JobName;
import dev.sortie.job.model.Manifest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One replica's copy of the catalog: the result of the committed commands up to some index. It may lag, but it holds nothing
 * that was not committed. Thread-safe.
 */
public final class CatalogState {
    private final List<Listener> listeners = new CopyOnWriteArrayList<>();
    private final Map<UUID, Session> sessions = new TreeMap<>();
    private JobTable jobs = emptyTable();
    private long appliedIndex;
    private long replicasVersion;
    private @Nullable List<String> imported;

    /** Notified of changes while the state's lock is held, so it must not block. */
    public interface Listener {
        /** The run has left a job, and perhaps the catalog, or has other holders now. */
        void runReleased(UUID run);

        /** A snapshot has replaced the state, so any run may have been released. */
        void replaced();
    }

    public void subscribe(Listener listener) {
        listeners.add(listener);
    }

    private JobTable emptyTable() {
        return new JobTable(run -> listeners.forEach(listener -> listener.runReleased(run)));
    }

    /** Applies the entry at an index of the log, unless the state includes it already. Entries must come in order. */
    public synchronized void apply(long index, Proposal proposal) {
        if (index <= appliedIndex) {
            return;
        }
        UUID id = proposal.session();
        Session session = id == null ? null : sessions.get(id);
        if (id == null) {
            execute(proposal.command());
        } else if (session != null && session.isNew(proposal)) {
            Outcome outcome = execute(proposal.command());
            sessions.computeIfPresent(id, (_, current) -> current.with(proposal, outcome));
        }
        appliedIndex = index;
        notifyAll();
    }

    private Outcome execute(Command command) {
        return switch (command) {
            case Command.OnJob onJob -> new JobRules(jobs).apply(onJob);
            case Command.Join join -> join(join);
            case Command.Forget forget -> endSession(forget.session());
            case Command.Import jobsOfFormat1 -> importJobs(jobsOfFormat1.jobs());
            case Command.Open open -> open(open.imported());
            case Command.NoOp _ -> Outcome.UNCHANGED;
        };
    }

    private Outcome join(Command.Join command) {
        if (command.replicasVersion() != replicasVersion) {
            return Outcome.UNCHANGED;
        }
        Registration replica = command.replica();
        Registration previous = replica(replica.id());
        if (previous != null) {
            endSession(previous.session());
        }
        sessions.put(replica.session(), new Session(replica, 0, new TreeMap<>()));
        replicasVersion++;
        return Outcome.CHANGED;
    }

    private Outcome endSession(UUID id) {
        Session ended = sessions.remove(id);
        if (ended == null) {
            return Outcome.UNCHANGED;
        }
        new JobRules(jobs).abandonAll(ended.replica().process());
        replicasVersion++;
        return Outcome.CHANGED;
    }

    private Outcome importJobs(List<Manifest> manifests) {
        if (imported != null) {
            return Outcome.UNCHANGED;
        }
        for (Manifest manifest : manifests) {
            if (jobs.find(manifest.job().name()) == null) {
                jobs.add(manifest);
            }
        }
        return Outcome.CHANGED;
    }

    private Outcome open(List<String> replicas) {
        if (imported != null) {
            return Outcome.UNCHANGED;
        }
        imported = replicas;
        return Outcome.CHANGED;
    }

    /** Runs {@code query} with no command applied meanwhile. The result must not be a view of the table. */
    public synchronized <T extends @Nullable Object> T read(Function<JobTable, T> query) {
        return query.apply(jobs);
    }

    public synchronized @Nullable Manifest find(JobName name) {
        return jobs.find(name);
    }

    /** The current manifest of {@code job}. Throws {@code JOB_NOT_FOUND} if the job is gone. */
    public synchronized Manifest manifestOf(Job job) {
        return Optional.ofNullable(jobs.find(job.uuid())).orElseThrow(job.name()::notFound);
    }

    /** Waits until a condition holds or the time is up, and tells whether it holds. It is tested after each command. */
    public synchronized boolean await(Predicate<JobTable> condition, Duration timeout) {
        long deadline = System.nanoTime() + Math.min(TimeUnit.NANOSECONDS.convert(timeout), Long.MAX_VALUE / 2);
        try {
            while (!condition.test(jobs)) {
                long left = deadline - System.nanoTime();
                if (left <= 0) {
                    return false;
                }
                TimeUnit.NANOSECONDS.timedWait(this, left);
            }
            return true;
        } catch (InterruptedException e) {
            throw Catalog.interrupted();
        }
    }

    /** Waits until a job meets a condition or is gone, or the time is up. */
    public void awaitJob(UUID job, Predicate<Manifest> condition, Duration timeout) {
        await(table -> Optional.ofNullable(table.find(job)).map(condition::test).orElse(true), timeout);
    }

    public synchronized long appliedIndex() {
        return appliedIndex;
    }

    public synchronized boolean isOpen() {
        return imported != null;
    }

    /** Whether this replica's jobs of format 1 were taken in before the catalog opened. */
    public synchronized boolean hasImported(String replica) {
        return imported != null && imported.contains(replica);
    }

    /** Rises whenever a replica joins or is forgotten. */
    public synchronized long replicasVersion() {
        return replicasVersion;
    }

    public synchronized List<Registration> replicas() {
        return sessions.values().stream().map(Session::replica).toList();
    }

    public synchronized @Nullable Registration replica(String id) {
        return replicas().stream()
                .filter(each -> each.id().equals(id))
                .findAny()
                .orElse(null);
    }

    public synchronized @Nullable Session session(UUID id) {
        return sessions.get(id);
    }

    /** The whole state. It shares the immutable manifests, and so costs little until it is written. */
    public synchronized List<Chunk> snapshot() {
        List<Chunk> chunks = new ArrayList<>();
        chunks.add(new Chunk(
                new Chunk.Head(appliedIndex, replicasVersion, List.copyOf(sessions.values()), imported), List.of()));
        Chunk.split(jobs.all()).forEach(manifests -> chunks.add(new Chunk(null, manifests)));
        return chunks;
    }

    /** Replaces the state with a snapshot, unless the state is already at or beyond the snapshot's index. */
    public synchronized void restore(List<Chunk> chunks) {
        Chunk.Head head = requireNonNull(chunks.getFirst().head());
        if (head.appliedIndex() <= appliedIndex) {
            return;
        }
        appliedIndex = head.appliedIndex();
        replicasVersion = head.replicasVersion();
        imported = head.imported();
        sessions.clear();
        head.sessions().forEach(session -> sessions.put(session.replica().session(), session));
        jobs = emptyTable();
        chunks.forEach(chunk -> chunk.jobs().forEach(jobs::add));
        listeners.forEach(Listener::replaced);
        notifyAll();
    }
}
