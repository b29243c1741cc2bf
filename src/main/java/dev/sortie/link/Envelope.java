package dev.sortie.link;

import static java.util.Objects.requireNonNull;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.core.HazelcastInstanceAware;
import dev.sortie.problem.Problem;
import dev.sortie.problem.ProblemException;
import dev.sortie.watch.LoggedJob;
import java.io.Serializable;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** A call on its way through Hazelcast's executor. */
final class Envelope<T> implements Callable<Envelope.Reply<T>>, HazelcastInstanceAware, Serializable {
    private static final long serialVersionUID = 1;

    private final Class<?> serverType;
    private final Call<?, T> call;
    private final @Nullable String jobId = LoggedJob.current();
    private transient @Nullable Node node;

    /** An answer or a problem. Exceptions themselves do not travel, as their causes may be of any class. */
    record Reply<T>(@Nullable T answer, @Nullable Problem problem) implements Serializable {
        T open() {
            if (problem != null) {
                throw new ProblemException(problem);
            }
            return requireNonNull(answer);
        }
    }

    <S> Envelope(Class<S> serverType, Call<S, T> call) {
        this.serverType = serverType;
        this.call = call;
    }

    @Override
    public void setHazelcastInstance(HazelcastInstance instance) {
        node = Node.of(instance);
    }

    @Override
    public Reply<T> call() {
        try (LoggedJob _ = LoggedJob.enter(jobId)) {
            return requireNonNull(node).serve(serverType, call);
        }
    }
}
