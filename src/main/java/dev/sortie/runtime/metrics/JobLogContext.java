package dev.sortie.runtime.metrics;

import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;

/** Adds a job's id to this thread's log lines until it is closed. Contexts may nest. */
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

    /** This thread's job id, for passing to another thread or replica. */
    public static @Nullable String current() {
        return MDC.get(FIELD);
    }

    /** Wraps {@code task} so that it logs under this thread's job id on whichever thread runs it. */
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
