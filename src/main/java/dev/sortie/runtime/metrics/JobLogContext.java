package dev.sortie.runtime.metrics;

import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;

/** While it is open, this thread's log lines carry a job's id. It may nest. */
public final class JobLogContext implements AutoCloseable {
    private static final String FIELD = "job_id";

    private final @Nullable String outer = current();

    private JobLogContext() {}

    /** The id is null for work that belongs to no job. */
    public static JobLogContext enter(@Nullable String id) {
        JobLogContext scope = new JobLogContext();
        set(id);
        return scope;
    }

    /** The id to hand on to another thread or replica. */
    public static @Nullable String current() {
        return MDC.get(FIELD);
    }

    /** The task, to be run on another thread under this thread's job. */
    public static Runnable propagate(Runnable task) {
        String id = current();
        return () -> {
            try (JobLogContext _ = enter(id)) {
                task.run();
            }
        };
    }

    private static void set(@Nullable String id) {
        if (id == null) {
            MDC.remove(FIELD);
        } else {
            MDC.put(FIELD, id);
        }
    }

    @Override
    public void close() {
        set(outer);
    }
}
