package dev.sortie.runtime.thread;

import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;

/**
 * For whom and for which job this thread works, until the context is closed. The caller is charged for the thread's memory
 * and disk, and both names go into its log lines. Contexts may nest.
 */
public final class RequestContext implements AutoCloseable {
    private static final ThreadLocal<Values> CURRENT = ThreadLocal.withInitial(() -> new Values("", null));

    private final Values outer;

    private record Values(String caller, @Nullable String jobId) {}

    private RequestContext(Values values) {
        this.outer = CURRENT.get();
        set(values);
    }

    /** The id is null for work that belongs to no job. */
    public static RequestContext of(String caller, @Nullable String jobId) {
        return new RequestContext(new Values(caller, jobId));
    }

    public static RequestContext forCaller(String caller) {
        return of(caller, CURRENT.get().jobId);
    }

    public static RequestContext forJob(@Nullable String id) {
        return of(caller(), id);
    }

    /** Empty if the service has no callers, and for its own work. */
    public static String caller() {
        return CURRENT.get().caller;
    }

    /** Wraps {@code task} so that it has this thread's context on whichever thread runs it. */
    public static Runnable propagate(Runnable task) {
        Values values = CURRENT.get();
        return () -> {
            try (RequestContext _ = new RequestContext(values)) {
                task.run();
            }
        };
    }

    private static void set(Values values) {
        CURRENT.set(values);
        log("caller", values.caller.isEmpty() ? null : values.caller);
        log("job_id", values.jobId);
    }

    private static void log(String field, @Nullable String value) {
        if (value == null) {
            MDC.remove(field);
        } else {
            MDC.put(field, value);
        }
    }

    @Override
    public void close() {
        set(outer);
    }
}
