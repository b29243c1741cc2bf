package dev.sortie.link;

import static java.util.Objects.requireNonNull;

import com.hazelcast.cluster.Member;
import com.hazelcast.config.Config;
import com.hazelcast.core.ExecutionCallback;
import com.hazelcast.core.Hazelcast;
import com.hazelcast.core.HazelcastException;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.map.IMap;
import com.hazelcast.partition.Partition;
import dev.sortie.problem.Category;
import dev.sortie.problem.ProblemException;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** This replica as a member of the cluster. Thread-safe. Whatever goes wrong between replicas is thrown as a 503. */
public final class Node {
    static final String CALLS = "calls";

    private static final Logger LOG = LoggerFactory.getLogger(Node.class);

    private final ClusterSettings settings;
    private final String storage;
    private final String process;
    private final Map<Class<?>, Object> servers = new ConcurrentHashMap<>();
    private final AtomicInteger workInHand = new AtomicInteger();
    private final Pipes pipes = new Pipes(this);
    private final CompletableFuture<HazelcastInstance> member = new CompletableFuture<>();

    public Node(ClusterSettings settings, String storage, String process) {
        this.settings = settings;
        this.storage = storage;
        this.process = process;
        register(Pipes.class, pipes);
    }

    /** Names the object that serves the calls of a type. All must be registered before joining. */
    public <S> void register(Class<S> type, S server) {
        servers.put(type, server);
    }

    public void join() {
        Config config = MemberConfig.of(settings);
        config.getMemberAttributeConfig()
                .setAttribute(Peer.NAME, settings.address())
                .setAttribute(Peer.STORAGE, storage)
                .setAttribute(Peer.PROCESS, process);
        config.getUserContext().put(Node.class.getName(), this);
        member.complete(Hazelcast.newHazelcastInstance(config));
    }

    static Node of(HazelcastInstance instance) {
        return (Node) requireNonNull(instance.getUserContext().get(Node.class.getName()));
    }

    HazelcastInstance instance() {
        return member.join();
    }

    public Pipes pipes() {
        return pipes;
    }

    /** All members, this one included, oldest first. */
    public List<Peer> peers() {
        return reaching(() ->
                instance().getCluster().getMembers().stream().map(Peer::new).toList());
    }

    /** The member with this process id, or the refusal that it was lost. */
    public Peer peer(String process) {
        return peers().stream()
                .filter(peer -> peer.process().equals(process))
                .findFirst()
                .orElseThrow(Node::lost);
    }

    public Peer self() {
        return reaching(() -> new Peer(instance().getCluster().getLocalMember()));
    }

    /** The members that can be at an end of a pipe. Jet silently leaves out those that own no partition. */
    public List<Peer> connectable() {
        Set<Member> owners = reaching(() -> instance().getPartitionService().getPartitions().stream()
                .map(Partition::getOwner)
                .collect(Collectors.toSet()));
        return peers().stream()
                .filter(peer -> owners.contains(peer.member()) && !peer.member().isLiteMember())
                .toList();
    }

    /** How many replicas there are meant to be, or there are if that is more. */
    public int size() {
        return Math.max(settings.size(), peers().size());
    }

    public int majority() {
        return size() / 2 + 1;
    }

    /** Starts a call. Its future fails with a {@link ProblemException}. */
    public <S, T> CompletableFuture<T> start(Peer peer, Class<S> server, Call<S, T> call) {
        CompletableFuture<Envelope.Reply<T>> reply = new CompletableFuture<>();
        ExecutionCallback<Envelope.Reply<T>> callback = new ExecutionCallback<>() {
            @Override
            public void onResponse(Envelope.Reply<T> response) {
                reply.complete(response);
            }

            @Override
            public void onFailure(Throwable cause) {
                reply.completeExceptionally(lost(cause));
            }
        };
        try {
            instance().getExecutorService(CALLS).submitToMember(new Envelope<>(server, call), peer.member(), callback);
        } catch (HazelcastException | IllegalStateException | RejectedExecutionException e) {
            callback.onFailure(e);
        }
        return reply.thenApply(Envelope.Reply::open);
    }

    /** The answers of those members that give one. A member that is silent is waited for until it counts as lost. */
    public <S, T> Map<Peer, T> askAll(Class<S> server, Call<S, T> call) {
        Map<Peer, CompletableFuture<Optional<T>>> asked = new LinkedHashMap<>();
        for (Peer peer : peers()) {
            asked.put(
                    peer,
                    start(peer, server, call)
                            .thenApply(Optional::of)
                            .orTimeout(2 * settings.lostAfter().toMillis(), TimeUnit.MILLISECONDS)
                            .exceptionally(_ -> Optional.empty()));
        }
        Map<Peer, T> answers = new LinkedHashMap<>();
        asked.forEach((peer, answer) -> answer.join().ifPresent(value -> answers.put(peer, value)));
        return answers;
    }

    public static <T> T await(CompletableFuture<T> call) {
        try {
            return call.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof ProblemException problem ? problem : lost(e);
        }
    }

    /** Does something while no other replica, or thread, does anything under the same key. */
    public <T extends @Nullable Object> T exclusively(String key, Supplier<T> action) {
        IMap<String, Object> locks = reaching(() -> instance().getMap("locks"));
        if (!reaching(() -> locks.tryLock(key, 3 * settings.lostAfter().toMillis(), TimeUnit.MILLISECONDS))) {
            throw lost(new TimeoutException("A lock was not released"));
        }
        try {
            return action.get();
        } finally {
            try {
                locks.unlock(key);
            } catch (HazelcastException | IllegalStateException | IllegalMonitorStateException e) {
                LOG.debug("A lock was lost with its replica", e);
            }
        }
    }

    @SuppressWarnings("unchecked") // An envelope pairs a call with the type of its server.
    <T> Envelope.Reply<T> serve(Class<?> serverType, Call<?, T> call) {
        int work = call.isWork() ? 1 : 0;
        workInHand.addAndGet(work);
        try {
            return new Envelope.Reply<>(((Call<Object, T>) call).serve(requireNonNull(servers.get(serverType))), null);
        } catch (ProblemException e) {
            return new Envelope.Reply<>(null, e.problem());
        } catch (IOException | RuntimeException e) {
            LOG.error("A call from another replica failed", e);
            return new Envelope.Reply<>(
                    null,
                    Category.INTERNAL
                            .because("A replica failed. Its log has the cause.")
                            .problem());
        } finally {
            workInHand.addAndGet(-work);
        }
    }

    public boolean hasWorkInHand() {
        return workInHand.get() > 0;
    }

    /** Keeps this member out of new Jet jobs, each of which would fail when it leaves. */
    public void demote() {
        try {
            if (connectable().size() > 1) {
                instance().getCluster().demoteLocalDataMember();
            }
        } catch (HazelcastException | IllegalStateException e) {
            LOG.info("Leaving without handing over, as the others are leaving too");
        }
    }

    public void leave() {
        instance().shutdown();
    }

    static <T> T reaching(Callable<T> action) {
        try {
            return action.call();
        } catch (Exception e) {
            throw lost(e);
        }
    }

    static ProblemException lost(Throwable cause) {
        LOG.debug("Another replica could not be reached", cause);
        return lost().causedBy(cause);
    }

    private static ProblemException lost() {
        return Category.UNAVAILABLE.because("A replica was lost. Try again shortly.");
    }
}
